"""Steps that move data: each adds an operator with what it needs, and returns a result."""

import numpy as np

from . import sizes
from .builder import BOOL, FLOAT, INT64, Size, Unfit, limit, replaced, unknown

_LARGEST = 2**63 - 1


def partner(g, dims):
    """Returns a tensor of these dims, or at times any of that rank, with which the graph runs only at some sizes."""
    return g.tensor(len(dims), len(dims)) if g.chance(0.15) else sizes.filled(g, dims)


def unary(g):
    x = g.tensor()
    return g.op(g.choose("Relu", "Neg", "Tanh", "Identity", "Sign", "Erf", "Dropout", "Clip", "Elu"), [x], x.dims)


def broadcast(g):
    x = g.tensor()
    y = g.tensor() if g.chance(0.3) else partner(g, [g.choose(d, d, 1) for d in x.dims[g.random.randint(0, x.rank) :]])
    rank = max(x.rank, y.rank)
    pairs = zip(*([1] * (rank - value.rank) + value.dims for value in (x, y)), strict=True)
    dims = [a if b in (1, a) else b if a == 1 else Size(max(limit(a), limit(b))) for a, b in pairs]
    kind = g.choose("Add", "Mul", "Sub", "Max", "Sum", "Less", "Where")
    if kind == "Where":
        return g.op(kind, [g.cast(y, BOOL), x, 1.0], dims, FLOAT)
    return g.op(kind, g.random.sample([x, y], 2), dims, BOOL if kind == "Less" else None)


def reduce(g):
    x = g.tensor(1)
    axes, keep = g.maybe(g.axes(x.rank), 0.9), g.choose(None, 0, 1)
    kind = g.choose("ReduceSum", "ReduceMean", "ReduceMax", "ReduceProd", "ReduceL2", "ArgMax")
    axes = [g.axis(x.rank)] if kind == "ArgMax" else axes
    gone = {axis % x.rank for axis in axes or range(x.rank)}
    dims = [1 if axis in gone else dim for axis, dim in enumerate(x.dims) if keep != 0 or axis not in gone]
    if kind == "ArgMax":
        return g.op(kind, [x], dims, INT64, axis=axes[0], keepdims=keep)
    return g.op(kind, [x], dims, axes=axes, keepdims=keep)


def transpose(g):
    x = g.tensor(1)
    order = g.maybe(g.random.sample(range(x.rank), x.rank), 0.8)
    return g.op("Transpose", [x], [x.dims[axis] for axis in order] if order else x.dims[::-1], perm=order)


def unsqueeze(g):
    x = g.tensor(0, 3)
    count = g.choose(1, 1, 2)
    axes, dims = g.axes(x.rank + count, count), list(x.dims)
    for axis in sorted(axis % (x.rank + count) for axis in axes):
        dims.insert(axis, 1)
    return g.op("Unsqueeze", [x], dims, axes=axes)


def squeeze(g):
    x = g.tensor(1)
    axis = x.dims.index(1) if 1 in x.dims else g.axis(x.rank) % x.rank
    if x.dims[axis] != 1 and g.chance(0.8):
        raise Unfit
    return g.op("Squeeze", [x], x.dims[:axis] + x.dims[axis + 1 :], axes=g.maybe([axis], 0.8))


def flatten(g):
    x = g.tensor(1)
    axis = g.choose(x.rank, *g.axes(x.rank))
    return g.op("Flatten", [x], [Size(limit(*x.dims[:axis])), Size(limit(*x.dims[axis:]))], axis=axis)


def reshape(g):
    x = g.tensor(1)
    axis = g.random.randrange(x.rank)
    target, dims = [g.choose(0, dim) for dim in x.dims[:axis]], x.dims[:axis]
    rest, whole = x.dims[axis:], Size(limit(*x.dims[axis:]))
    match g.choose("merge", "multiply", "split", "shuffle", "computed"):
        case "merge":
            target, dims = [*target, -1], [*dims, whole]
        case "multiply":
            product = g.op("ReduceProd", [sizes.vector(g, rest)], [1])
            target, dims = [*target, product], [*dims, whole]
        case "split":
            parts = g.choose(1, 2, 2, 3)
            quotient = g.choose(-1, g.op("Div", [sizes.read(g, rest[0]), parts], [1]))
            target, dims = [*target, quotient, parts, *rest[1:]], [*dims, *unknown(rest[:1]), parts, *rest[1:]]
        case "shuffle":
            dims = g.random.sample(x.dims, x.rank)
            target = replaced(dims, axis, -1) if g.chance() else dims
        case "computed":
            target, dims = [*target, sizes.computed(g, 1)[0], -1], [*dims, whole, Size(1)]
    return g.op("Reshape", [x, sizes.vector(g, target)], dims, allowzero=g.maybe(1, 0.1))


def expand(g):
    x = g.tensor(0, 3)
    grown = [sizes.length(g, 1) if dim == 1 else (g.choose(1, dim), dim) for dim in [1] * g.choose(0, 1) + x.dims]
    target = sizes.vector(g, [item for item, _ in grown])
    if g.chance(0.3):  # As PyTorch exports it, with -1 for a dim that is kept.
        target = g.op("Where", [g.op("Equal", [target, -1], target.dims, BOOL), 1, target], target.dims, INT64)
    return g.op("Expand", [x, target], [dim for _, dim in grown])


def tile(g):
    x = g.tensor(1)
    axis, (count, hint) = g.axis(x.rank), sizes.length(g, 1) if g.chance() else (2, 2)
    repeats = sizes.vector(g, replaced([1] * x.rank, axis, count))
    return g.op("Tile", [x, repeats], replaced(x.dims, axis, Size(limit(x.dims[axis], hint))))


def slice_(g):
    x = g.tensor(1)
    axes = g.axes(x.rank, g.choose(1, 1, min(2, x.rank)))
    steps = [g.choose(1, 1, 1, 2, 3, -1, -2) for _ in axes]

    def bounds(usual):
        items = [g.choose(*usual, g.random.randint(-6, 6), None) for _ in axes]
        if None not in items:
            return items
        return sizes.vector(g, [sizes.computed(g)[0] if item is None else item for item in items])

    starts, ends = (0, 1), (_LARGEST, -1, 2**31 - 1)
    if steps[0] < 0:
        starts, ends = (-1, _LARGEST), (-_LARGEST - 1, -_LARGEST, 0)
    dims = [Size(limit(dim)) if {axis, axis - x.rank} & {*axes} else dim for axis, dim in enumerate(x.dims)]
    steps = None if set(steps) == {1} else steps
    return g.op("Slice", [x], dims, starts=bounds(starts), ends=bounds(ends), axes=axes, steps=steps)


def pad(g):
    x = g.tensor(1)
    axes = g.axes(x.rank) if g.opset >= 18 and g.chance(0.3) else None
    amounts = [g.choose(0, 0, 0, 1, 2, -1) for _ in range(2 * len(axes or x.dims))]
    extra = 4
    if g.chance():
        amount, hint = sizes.length(g)
        amounts, extra = sizes.vector(g, replaced(amounts, g.axis(len(amounts)), amount)), hint.limit + 2
        if g.chance():  # As PyTorch exports it: pairs from the last axis to the first, turned into ONNX's order.
            pairs = g.op("Reshape", [amounts, [-1, 2]], [amounts.dims[0] // 2, 2])
            pairs = g.op("Slice", [pairs], pairs.dims, starts=[-1], ends=[-_LARGEST], axes=[0], steps=[-1])
            amounts = g.op("Reshape", [g.op("Transpose", [pairs], pairs.dims[::-1]), [-1]], amounts.dims)
    mode = g.maybe(g.choose("constant", "edge", "reflect"), 0.3)
    return g.op("Pad", [x], unknown(x.dims, extra=extra), pads=amounts, axes=axes, mode=mode)


def concat(g):
    x = g.tensor(1)
    axis = g.axis(x.rank)
    others = [g.choose(x, partner(g, replaced(x.dims, axis, g.choose(1, 2, *g.tensor(1).dims)))) for _ in "ab"]
    parts = [x, *others[: g.choose(0, 1, 1, 2)]]
    total = Size(sum(limit(part.dims[axis]) for part in parts))
    return g.op("Concat", parts, replaced(x.dims, axis, total), axis=axis)


def split(g):
    x = g.tensor(1)
    axis, count = g.axis(x.rank), g.choose(2, 2, 3)
    lengths = None
    if g.chance():
        rest = g.op("Sub", [sizes.read(g, x.dims[axis]), count - 1], [1])
        lengths = sizes.vector(g, [*[1] * (count - 1), rest])
    outputs = [g.value(replaced(x.dims, axis, Size(limit(x.dims[axis])))) for _ in range(count)]
    g.node(
        "Split", [x], outputs, axis=axis, split=lengths, num_outputs=count if g.opset >= 18 and not lengths else None
    )
    return g.choose(*outputs)


def count_up(g):
    (end, hint), start = sizes.length(g), g.choose(0, 0, 1, -2, sizes.scalar(g, sizes.computed(g, 0)[0]))
    operands = [start, sizes.scalar(g, end), g.choose(1, 1, 2, 3)]
    if g.chance(0.2):
        operands = [operands[1], start, -operands[2]]
    if g.chance(0.2):
        return g.op(
            "Range", [0.0, g.cast(sizes.scalar(g, end), FLOAT), g.choose(1.0, 0.5, 0.7)], unknown([hint], 2), FLOAT
        )
    return g.op("Range", operands, unknown([hint], extra=2), INT64)


def fill(g):
    lengths = [sizes.length(g) for _ in range(g.choose(1, 1, 2))]
    return g.op("ConstantOfShape", [sizes.vector(g, [value for value, _ in lengths])], [d for _, d in lengths], FLOAT)


def fill_scaled(g):
    """Computes with a whole shape at once."""
    x, kind = g.tensor(1, 3), g.choose("Add", "Sub", "Mul", "Div", "Max")
    shape = g.op("Shape", [x], [x.rank], INT64)
    shape = g.op(kind, [shape, g.choose(2, g.integers(x.rank, 1, 3))], [x.rank])
    match g.choose("kept", "reversed", "summed", "scattered", "counted"):
        case "reversed":
            shape = g.op("Slice", [shape], [x.rank], starts=[-1], ends=[-_LARGEST], axes=[0], steps=[-1])
        case "summed":
            shape = g.op(g.choose("ReduceSum", "ReduceMax", "ReduceMin"), [shape], [1])
        case "scattered":
            shape = g.op("ScatterElements", [shape, [g.axis(x.rank)], [2]], [x.rank])
        case "counted":
            shape = g.op("Unsqueeze", [g.op("Size", [x], [], INT64)], [1], axes=[0])
            return g.op("ConstantOfShape", [shape], [Size(limit(*x.dims))], FLOAT)
    return g.op("ConstantOfShape", [shape], unknown([max(x.dims, key=limit)] * shape.dims[0], 3), FLOAT)


def gather(g):
    x = g.tensor(1)
    axis = g.axis(x.rank)
    indices = (
        count_up(g) if g.chance(0.3) else g.constant(np.full(g.integers(g.choose(0, 1, 2), 1, 2), g.choose(0, -1, 2)))
    )
    dims = x.dims[:axis] + indices.dims + x.dims[axis % x.rank + 1 :]
    return g.op("Gather", [x, g.cast(indices, INT64)], dims, axis=axis)


def index_elements(g):
    x = g.tensor(1)
    axis = g.axis(x.rank)
    updates = sizes.filled(g, replaced(x.dims, axis, g.choose(1, 3, *x.dims)))
    if g.chance():
        return g.op("GatherElements", [x, g.cast(updates, INT64)], updates.dims, axis=axis)
    return g.op("ScatterElements", [x, g.cast(updates, INT64), updates], x.dims, axis=axis)


def index_nd(g):
    x = g.tensor(1)
    batch = g.choose(0, 0, min(1, x.rank - 1))
    depth = g.random.randint(1, x.rank - batch)
    leading = [*x.dims[:batch], g.choose(2, *x.dims)]
    indices, dims = g.cast(sizes.filled(g, [*leading, depth]), INT64), leading + x.dims[batch + depth :]
    if batch or g.chance():
        return g.op("GatherND", [x, indices], dims, batch_dims=batch or None)
    return g.op("ScatterND", [x, indices, partner(g, dims)], x.dims)


def one_hot(g):
    x, (depth, hint) = g.tensor(1, 2), sizes.length(g, 1)
    axis = g.random.randint(0, x.rank)
    dims = [*x.dims[:axis], hint, *x.dims[axis:]]
    return g.op("OneHot", [g.cast(x, INT64), depth, [0.0, 1.0]], dims, FLOAT, axis=g.choose(axis, axis - x.rank - 1))


def top_k(g):
    x = g.tensor(1)
    axis = g.axis(x.rank)
    count = g.choose([1], [2], g.op("Div", [sizes.read(g, x.dims[axis]), 2], [1]))
    dims = replaced(x.dims, axis, Size(limit(x.dims[axis])))
    outputs = [g.value(dims), g.value(dims, INT64)]
    g.node("TopK", [x, count], outputs, axis=axis)
    return g.choose(*outputs)


def non_zero(g):
    x = g.tensor(1, 3)
    if g.chance(0.4):
        x = g.op("Add", [sizes.filled(g, x.dims), 1.0], x.dims)
    if x.rank >= 2 and g.chance():
        x = g.op("Trilu", [x], x.dims, k=g.maybe(g.random.randint(-2, 2)), upper=g.maybe(0))
    return g.op("NonZero", [x], [x.rank, Size(limit(*x.dims))], INT64)


def select_by_data(g):
    x = g.tensor(1)
    axis = g.maybe(g.axis(x.rank))
    count = Size(limit(*x.dims) if axis is None else limit(x.dims[axis]))
    dims = [count] if axis is None else replaced(x.dims, axis, count)
    if g.chance():
        return g.op("Compress", [x, g.cast(g.op("Reshape", [g.tensor(), [-1]], [Size(1)]), BOOL)], dims, axis=axis)
    outputs = [g.value(dims), *(g.value(unknown([count]), INT64) for _ in range(g.choose(0, 3)))]
    g.node("Unique", [x], outputs, axis=axis)
    return g.choose(*outputs)


STEPS = {
    **dict.fromkeys([unary, squeeze, flatten, tile, index_elements, index_nd, one_hot, top_k, select_by_data], 1),
    **dict.fromkeys(
        [reduce, transpose, unsqueeze, expand, pad, split, count_up, fill, fill_scaled, gather, non_zero], 2
    ),
    **dict.fromkeys([broadcast, concat, reshape, slice_], 4),
}
