"""Steps that add the layers of neural networks."""

from . import sizes
from .builder import Size, Unfit, limit, replaced, unknown
from .tensor_steps import partner


def _window(g, rank):
    auto_pad = g.maybe(g.choose("VALID", "SAME_UPPER", "SAME_LOWER"), 0.3)
    kernel = g.integers(rank, 1, 3)
    return {
        "kernel_shape": kernel,
        "strides": g.maybe(g.integers(rank, 1, 3), 0.7),
        "dilations": g.maybe(g.integers(rank, 1, 2), 0.3),
        "auto_pad": auto_pad,
        "pads": None if auto_pad else g.maybe([g.random.randrange(size) for size in kernel * 2], 0.7),
    }


def convolve(g):
    x = g.tensor(3)
    window, (batch, channels, *space) = _window(g, x.rank - 2), x.dims
    groups = 2 if channels in (2, 4) and g.chance() else 1
    filters, kernel = groups * g.choose(1, 2), window["kernel_shape"]
    window["kernel_shape"] = g.maybe(kernel)
    if g.chance(0.6):
        weights = sizes.filled(g, [filters, channels // 2 if groups == 2 else channels, *kernel])
        return g.op("Conv", [x, weights], [batch, filters, *unknown(space, extra=2)], group=groups, **window)
    weights = sizes.filled(g, [channels, filters // groups, *kernel])
    extra = g.maybe([g.random.randrange(stride) for stride in window["strides"] or [1] * len(space)])
    dims = [batch, filters, *unknown(space, 3, 4)]
    return g.op("ConvTranspose", [x, weights], dims, group=groups, output_padding=extra, **window)


def pool(g):
    x = g.tensor(3)
    if g.chance(0.15):
        return g.op(g.choose("GlobalMaxPool", "GlobalAveragePool"), [x], x.dims[:2] + [1] * (x.rank - 2))
    kind, dims = g.choose("MaxPool", "MaxPool", "AveragePool", "LpPool"), x.dims[:2] + unknown(x.dims[2:], extra=2)
    return g.op(kind, [x], dims, ceil_mode=g.maybe(1, 0.4), **_window(g, x.rank - 2))


def resize(g):
    x = g.tensor(1)
    axes = g.axes(x.rank) if g.opset >= 18 and g.chance(0.4) else None
    count = len(axes or x.dims)
    # Before opset 13 the operands that are not used must be there, and empty.
    nothing = g.constant([], x.type) if 11 <= g.opset < 13 else None
    if g.chance():
        scales = [g.choose(1.0, 1.0, 2.0, 0.5, 0.7, 1.5, 1 / 3) for _ in range(count)]
        return g.op("Resize", [x], unknown(x.dims, 2), roi=nothing, scales=scales, axes=axes)
    length, hint = sizes.length(g)
    target = sizes.vector(g, replaced([x.dims[axis] for axis in axes or range(x.rank)], -1, length))
    policy = g.maybe(g.choose("not_larger", "not_smaller"), 0.3) if axes else None
    dims = unknown(x.dims, hint.limit) if policy else replaced(x.dims, (axes or [-1])[-1], hint)
    return g.op(
        "Resize", [x], dims, roi=nothing, scales=nothing, sizes=target, axes=axes, keep_aspect_ratio_policy=policy
    )


def move_blocks(g):
    x = g.tensor(4, 4)
    if g.chance():
        return g.op("SpaceToDepth", [x], [x.dims[0], *unknown(x.dims[1:2], 4), *unknown(x.dims[2:])], blocksize=2)
    return g.op("DepthToSpace", [x], [x.dims[0], *unknown(x.dims[1:], 2)], blocksize=2)


def multiply(g):
    x, columns = g.tensor(1), g.choose(2, 3, *g.tensor().dims)
    if x.rank == 2 and g.chance():
        first, second = g.maybe(1), g.maybe(1)
        rows, inner = x.dims[::-1] if first else x.dims
        operands = [x, partner(g, [columns, inner] if second else [inner, columns]), partner(g, [g.choose(1, columns)])]
        return g.op("Gemm", operands, [rows, columns], transA=first, transB=second)
    if g.chance(0.2):
        return g.op("MatMul", [x, partner(g, x.dims[-1:])], x.dims[:-1])
    batch = [g.choose(1, dim) for dim in x.dims[g.random.randint(0, x.rank) : -2]]
    return g.op("MatMul", [x, partner(g, [*batch, x.dims[-1], columns])], [*x.dims[:-1], columns])


def einsum(g):
    x = g.tensor(2)
    rows, inner = x.dims[-2:]
    equation, other, dims = g.choose(
        ("...ij,jk->...ik", [inner, 2], [*x.dims[:-1], 2]),
        ("...ij,...kj", x.dims, [*x.dims[:-1], rows]),
        ("...ij,i->j...", [rows], [inner, *x.dims[:-2]]),
    )
    return g.op("Einsum", [x, partner(g, other)], dims, equation=equation)


def normalize(g):
    x = g.tensor(2)
    kind = g.choose("Softmax", "LayerNormalization", "BatchNormalization", "InstanceNormalization", "CumSum")
    axis = g.axis(x.rank)
    if kind in ("Softmax", "CumSum"):
        return g.op(kind, [x], x.dims, axis=axis)
    if kind == "LayerNormalization":
        outputs = [g.value(x.dims), *(g.value(unknown(x.dims)) for _ in range(g.choose(0, 2)))]
        g.node(kind, [x, partner(g, x.dims[axis:])], outputs, axis=axis)
        return g.choose(*outputs)
    if x.rank < 3:
        raise Unfit
    return g.op(kind, [x, *[partner(g, x.dims[1:2])] * (4 if kind == "BatchNormalization" else 2)], x.dims)


def recur(g):
    x = g.tensor(3, 3)
    (kind, gates), hidden, ways = g.choose(("RNN", 1), ("GRU", 3), ("LSTM", 4)), g.choose(1, 2), g.choose(1, 2)
    length, batch, features = x.dims
    weights = [sizes.filled(g, [ways, gates * hidden, width]) for width in (features, hidden)]
    outputs = [g.value([length, ways, batch, hidden]), g.value([ways, batch, hidden])]
    g.node(kind, [x, *weights], outputs, hidden_size=hidden, direction="bidirectional" if ways == 2 else None)
    return g.choose(*outputs)


def attend(g):
    query = g.tensor(4, 4)
    batch, heads, length, width = query.dims
    key = partner(g, [batch, g.choose(1, heads), g.choose(length, 3), width])
    past = g.maybe(sizes.filled(g, replaced(key.dims, 2, g.choose(2, length))))
    outputs = [g.value(query.dims)]
    outputs += [g.value(replaced(key.dims, 2, Size(2 * limit(length) + 5))) for _ in range(2 if past else 0)]
    g.node("Attention", [query, key, key], outputs, past_key=past, past_value=past)
    return g.choose(*outputs)


STEPS = {convolve: 5, pool: 5, resize: 3, move_blocks: 1, multiply: 3, einsum: 1, normalize: 1, recur: 1, attend: 1}
