"""Steps that add the operators of signal processing and of detection in images."""

from . import sizes
from .builder import FLOAT, INT64, Size, limit, replaced, unknown
from .tensor_steps import partner


def _length(g):
    """Returns a computed scalar that is at least 1, and the hint for a dim of that size."""
    value, bound = sizes.computed(g, 1)
    return sizes.scalar(g, g.op("Add", [g.op("Abs", [value], [1]), 1], [1])), Size(bound + 1)


def fourier(g):
    x = g.tensor(2, 3)
    signal = g.op("Unsqueeze", [x], [*x.dims, 1], axes=[x.rank])
    axis, (length, hint) = g.random.randint(1, x.rank - 1), _length(g)
    dims = [*replaced(x.dims, axis, Size(limit(x.dims[axis]) + hint.limit)), 2]
    return g.op("DFT", [signal], dims, axis=axis, dft_length=g.maybe(length), onesided=g.maybe(1))


def short_time_fourier(g):
    x, frame = g.tensor(2, 2), g.choose(1, 2, 3, 4)
    signal = g.op("Unsqueeze", [x], [*x.dims, 1], axes=[2])
    window = g.maybe(g.op(g.choose("HannWindow", "HammingWindow"), [frame], [frame], FLOAT))
    dims = [x.dims[0], *unknown([x.dims[1], frame]), 2]
    return g.op("STFT", [signal, g.choose(1, 2, 3), window, frame], dims, onesided=g.choose(None, 0, 1))


def crop(g):
    x, (length, hint) = g.tensor(1), sizes.length(g)
    axis = g.axis(x.rank)
    return g.op("CenterCropPad", [x, length], replaced(x.dims, axis, hint), axes=[axis])


def sample_grid(g):
    x, (length, hint) = g.tensor(4, 4), sizes.length(g, 1)
    batch, channels, _, width = x.dims
    grid = partner(g, [batch, 2, width, 2])
    if g.chance():
        operands = [partner(g, [batch, 2, 3]), sizes.vector(g, [batch, channels, length, width])]
        grid = g.op("AffineGrid", operands, [batch, hint, width, 2])
    return g.op("GridSample", [x, grid], [batch, channels, *grid.dims[1:3]])


def align_regions(g):
    x, count = g.tensor(4, 4), g.choose(2, *g.tensor().dims)
    operands = [x, partner(g, [count, 4]), g.cast(sizes.filled(g, [count]), INT64)]
    height = g.maybe(2)
    return g.op("RoiAlign", operands, [count, x.dims[1], height or 1, 1], output_height=height)


def suppress(g):
    scores = g.tensor(3, 3)
    boxes = partner(g, [scores.dims[0], scores.dims[2], 4])
    most = g.choose(None, [0], [2], sizes.length(g, 1)[0])
    return g.op(
        "NonMaxSuppression", [boxes, scores, most, [0.5], g.maybe([0.1])], [Size(limit(*scores.dims)), 3], INT64
    )


def fold_columns(g):
    x, block = g.tensor(4, 4), g.integers(2, 1, 2)
    batch, channels, *space = x.dims
    # With this padding, there is one block for each pixel.
    columns = g.op("Reshape", [x, [0, 0, -1]], [batch, channels, Size(limit(*space))])
    columns = g.op("Tile", [columns, [1, block[0] * block[1], 1]], unknown(columns.dims, 4))
    pads = [0, 0, block[0] - 1, block[1] - 1]
    return g.op("Col2Im", [columns, sizes.vector(g, space), block], x.dims, pads=pads)


def unpool(g):
    x = g.tensor(3, 4)
    window = {name: g.integers(x.rank - 2, 1, 3) for name in ("kernel_shape", "strides")}
    indices = g.cast(sizes.filled(g, x.dims), INT64)
    return g.op("MaxUnpool", [x, indices], x.dims[:2] + unknown(x.dims[2:], 3), **window)


STEPS = dict.fromkeys(
    [fourier, short_time_fourier, crop, sample_grid, align_regions, suppress, fold_columns, unpool], 0.6
)
