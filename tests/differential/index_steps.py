"""Steps that compute with whole tensors of indices, and turn what they find into a size."""

from . import sizes
from .builder import BOOL, FLOAT, INT64, Size, limit, unknown

_LARGEST = 2**63 - 1
_MOST_VALUE = 200


def _number(g, element_type):
    return g.cast(sizes.computed(g, g.choose(0, 0, 1))[0], element_type)


def _flat(g, value):
    return g.op("Reshape", [value, [-1]], [Size(limit(*value.dims))])


def _source(g, element_type):
    count, hint = sizes.length(g, g.choose(0, 0, 1))
    if g.chance(0.15):
        return g.op("Expand", [_number(g, element_type), count], [hint])
    if g.chance(0.15):
        return g.constant(g.choose(list(range(1, 150)), g.integers(4, -3, 5)), element_type)
    operands = [g.choose(0, 0, 0, 1, -2), sizes.scalar(g, count), g.choose(1, 1, 1, 2)]
    if g.chance(0.2):
        operands = [operands[1], operands[0], -operands[2]]
    return g.cast(g.op("Range", operands, unknown([hint], extra=2), INT64), element_type)


def _paired(g, value):
    """Returns the value, and another that broadcasts with it."""
    if g.chance(0.15):
        return [value, value]
    if value.rank > 1 or g.chance(0.6):
        return g.random.sample([value, _number(g, value.type)], 2)
    return g.random.sample([g.op("Unsqueeze", [value], [*value.dims, 1], axes=[1]), _source(g, value.type)], 2)


def _combined(g, op_type, operands, element_type=None):
    dims = [dim for operand in dict.fromkeys(operands) for dim in operand.dims if dim != 1]
    rank = max(operand.rank for operand in operands)
    return g.op(op_type, operands, ([1] * rank + dims)[-rank:], element_type)


def _changed(g, value):
    kind = g.choose(
        "Add",
        "Sub",
        "Mul",
        "Min",
        "Max",
        "Div",
        "Mod",
        "Neg",
        "Clip",
        "CumSum",
        "Slice",
        "Slice",
        "Concat",
        "Tile",
        "Transpose",
        "Gather",
        "Where",
        "Cast",
        "Reshape",
    )
    axis, grown = g.axis(value.rank), unknown(value.dims, 2, 12)
    match kind:
        case "Neg":
            return g.op(kind, [value], value.dims)
        case "Div" | "Mod":
            divisor = g.constant(g.choose(2, 3, -2), value.type)
            return g.op(kind, [value, divisor], value.dims, fmod=1 if kind == "Mod" and value.type == FLOAT else None)
        case "Clip":
            return g.op(kind, [value, *(g.maybe(sizes.scalar(g, _number(g, value.type))) for _ in "ab")], value.dims)
        case "CumSum":
            return g.op(kind, [value, axis], value.dims, exclusive=g.maybe(1), reverse=g.maybe(1, 0.2))
        case "Slice":
            start, end = (g.choose([0], [1], [-1], [-3], [_LARGEST], [-_LARGEST], _number(g, INT64)) for _ in "ab")
            return g.op(kind, [value, start, end, [axis], [g.choose(1, 1, 2, -1)]], value.dims)
        case "Concat":
            parts = [_flat(g, value), g.choose(_number, _source)(g, value.type)]
            return g.op(kind, g.random.sample(parts, 2), [Size(sum(limit(*part.dims) for part in parts))], axis=0)
        case "Tile":
            return g.op(kind, [value, g.integers(value.rank, 1, 2)], grown)
        case "Transpose":
            return g.op(kind, [value], value.dims[::-1])
        case "Gather":
            indices = g.choose(g.constant([0]), g.constant([-1]), _source(g, INT64))
            return g.op(kind, [_flat(g, value), indices], indices.dims)
        case "Where":
            return g.op(
                kind,
                [_compared(g, [value, _number(g, value.type)]), value, _number(g, value.type)],
                value.dims,
                value.type,
            )
        case "Cast":
            return g.cast(value, g.choose(FLOAT, INT64))
        case "Reshape":
            return _flat(g, value)
    return _combined(g, kind, _paired(g, value))


def _compared(g, operands):
    mask = _combined(g, g.choose("Less", "Greater", "LessOrEqual", "GreaterOrEqual", "Equal"), operands, BOOL)
    return g.op("Not", [mask], mask.dims) if g.chance(0.3) else mask


def _indices(g):
    value = _source(g, g.choose(INT64, INT64, FLOAT))
    for _ in range(g.choose(1, 2, 3)):
        value = _changed(g, value)
    return value


def measure_indices(g):
    reduction = g.choose("ReduceMax", "ReduceMin", "ReduceSum")
    total = g.cast(g.op(reduction, [_indices(g)], [], keepdims=0), INT64)
    size = g.op("Min", [g.op("Abs", [total], []), _MOST_VALUE], [])
    return g.op("Range", [0, size, 1], [Size(_MOST_VALUE)])


def count_indices(g):
    value = _indices(g)
    mask = _compared(g, _paired(g, value)) if g.chance(0.8) else value
    return g.op("NonZero", [mask], [mask.rank, Size(limit(*mask.dims))], INT64)


def look_up_indices(g):
    table, indices = g.tensor(1, 2), g.cast(_indices(g), INT64)
    if table.rank == 1 or g.chance():
        return g.op("Gather", [table, indices], indices.dims + table.dims[1:])
    column = g.op("Unsqueeze", [indices], [*indices.dims, 1], axes=[indices.rank])
    pairs = g.op(
        "Concat", g.random.sample([column, g.op("Div", [column, 2], column.dims)], 2), [*indices.dims, 2], axis=-1
    )
    return g.op("GatherND", [table, pairs], indices.dims)


STEPS = dict.fromkeys([measure_indices, count_indices, look_up_indices], 2)
