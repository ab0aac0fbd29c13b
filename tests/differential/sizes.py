"""Subgraphs that compute with sizes, as exporters write them."""

from onnx import TensorProto

from .builder import BOOL, FLOAT, INT64, Size, limit


def read(g, dim):
    """Returns a dim as a vector of one element."""
    if not isinstance(dim, Size):
        return g.constant([dim])
    tensor, axis = dim.source
    if g.opset >= 15 and g.chance(0.4):
        return g.op("Shape", [tensor], [1], INT64, start=g.choose(axis, axis - tensor.rank), end=axis + 1)
    shape = g.op("Shape", [tensor], [tensor.rank], INT64)
    if g.chance(0.3):
        return g.op("Slice", [shape], [1], starts=[axis], ends=[axis + 1])
    if g.chance(0.3):
        return g.op("Unsqueeze", [g.op("Gather", [shape, axis], [])], [1], axes=[0])
    return g.op("Gather", [shape, [g.choose(axis, axis - tensor.rank)]], [1])


def scalar(g, vector):
    return g.op("Squeeze", [vector], [], axes=g.maybe([0]))


def vector(g, items):
    """Returns a vector of numbers, dims and computed one-element vectors."""
    if all(isinstance(item, int) for item in items):
        return g.constant(items)
    parts = [read(g, item) if isinstance(item, int | Size) else item for item in items]
    return parts[0] if len(parts) == 1 else g.op("Concat", parts, [len(parts)], axis=0)


def filled(g, dims):
    """Returns a float tensor with the given dims."""
    return g.op("ConstantOfShape", [vector(g, dims)], dims, FLOAT)


def _leaf(g):
    sizes = [dim for tensor in g.tensors[-4:] for dim in tensor.dims if isinstance(dim, Size)]
    dim = g.random.choice(sizes) if sizes and g.chance(0.8) else g.random.randint(0, 6)
    return read(g, dim), limit(dim)


def _through_floats(g, value):
    real = g.cast(value, g.choose(FLOAT, FLOAT, TensorProto.DOUBLE))
    factor = g.constant(g.choose(0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 1 / 3), real.type)
    real = g.op(g.choose("Mul", "Div", "Add", "Sub"), [real, factor], [1])
    if real.type == FLOAT and g.chance(0.7):
        real = g.op(g.choose("Floor", "Ceil", "Round", "Sqrt"), [g.op("Abs", [real], [1])], [1])
    return g.cast(real, INT64)


def condition(g, depth=1):
    """Returns a boolean vector of one element that compares two sizes."""
    comparisons = ["Equal", "Less", "Greater"] + ["LessOrEqual", "GreaterOrEqual"] * (g.opset >= 12)
    result = g.op(g.choose(*comparisons), [computed(g, depth)[0], computed(g, 0)[0]], [1], BOOL)
    if g.chance(0.15):
        return g.op(g.choose("And", "Or", "Xor"), [result, condition(g, 0)], [1])
    return g.op("Not", [result], [1]) if g.chance(0.15) else result


def computed(g, depth=2):
    """Returns a one-element vector that is computed from sizes and may be negative, and a bound on its magnitude."""
    if depth == 0 or g.chance(0.2):
        return _leaf(g)
    value, bound = computed(g, depth - 1)
    kind = g.choose("Add", "Sub", "Mul", "Div", "Div", "Mod", "Min", "Max", "Neg", "Abs", "Where", "float", "int32")
    if kind in ("Neg", "Abs"):
        return g.op(kind, [value], [1]), bound
    if kind in ("Div", "Mod"):
        divisor = g.op("Add", [g.op("Abs", [_leaf(g)[0]], [1]), 1], [1]) if g.chance(0.2) else g.choose(2, 2, 3, 4, -2)
        return g.op(kind, [value, divisor], [1], fmod=g.maybe(1, 0.2) if kind == "Mod" else None), bound + 4
    if kind == "float":
        return _through_floats(g, value), 3 * bound + 3
    if kind == "int32" or (kind in ("Min", "Max") and g.opset < 12):
        return g.cast(g.cast(value, TensorProto.INT32), INT64), bound
    other, other_bound = _leaf(g)
    operands = g.random.sample([value, other], 2)
    if kind == "Where":
        return g.op("Where", [condition(g, 0), *operands], [1], INT64), max(bound, other_bound)
    return g.op(kind, operands, [1]), bound * other_bound if kind == "Mul" else bound + other_bound


def length(g, depth=2):
    """Returns a computed one-element vector that is seldom negative, and the hint for a dim of that size."""
    value, bound = computed(g, depth)
    return g.op("Abs", [value], [1]) if depth and g.chance(0.4) else value, Size(bound)
