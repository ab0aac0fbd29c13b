"""Steps that add control flow, functions and sequences."""

from onnx import helper

from . import sizes
from .builder import BOOL, INT64, Size, Unfit, limit, replaced, unknown

FUNCTION_DOMAIN = "local"
_DEEPEST = 2
_MOST_TRIPS = 4


def _nested(g, *, captures=True):
    if g.depth >= _DEEPEST:
        raise Unfit
    return g.nested(captures=captures)


def _flag(g):
    """Returns a condition on sizes, on data, or a constant one."""
    if g.chance(0.2):
        return g.constant(g.chance(), BOOL)
    if g.chance(0.3):
        return g.op("Less", [g.op("ReduceSum", [g.tensor()], [], keepdims=0), 0.0], [], BOOL)
    return sizes.scalar(g, sizes.condition(g))


def branch(g):
    sides = [_nested(g), _nested(g)]
    results = [side.grow(1) if g.chance(0.8) else side.tensor() for side in sides]
    first, second = (side.graph([], [result]) for side, result in zip(sides, results, strict=True))
    dims = unknown(max(results, key=lambda result: limit(*result.dims)).dims)
    return g.op("If", [_flag(g)], dims, results[0].type, then_branch=first, else_branch=second)


def _next_state(body, state):
    """Returns the state of the next trip: the same, longer, shorter, doubled or turned."""
    match body.choose("same", "longer", "longer", "shorter", "doubled", "turned"):
        case "longer":
            more = sizes.filled(body, replaced(state.dims, 0, body.choose(1, 2)))
            return body.op("Concat", [state, more], state.dims, axis=0)
        case "shorter":
            return body.op("Slice", [state], state.dims, starts=[1], ends=[2**31 - 1])
        case "doubled":
            return body.op("Concat", [state, state], state.dims, axis=0)
        case "turned":
            return body.op("Transpose", [state], state.dims)
    return state


def loop(g):
    first, body = g.tensor(1, 3), _nested(g)
    dims = replaced(unknown(first.dims), 0, Size(4 * limit(first.dims[0])))
    trip, going, state = body.value([], INT64), body.value([], BOOL), body.value(unknown(dims))
    body.tensors.append(state)
    stacked = body.op("Range", [0, trip, 1], [Size(_MOST_TRIPS)], INT64) if g.chance(0.2) else body.grow(1)
    if stacked.type == INT64 or g.chance():  # A stacked output must have one shape on all trips.
        stacked = g.tensor()
    goes_on = body.choose(going, going, None) or body.op("Less", [trip, body.choose(0, 1, 2)], [], BOOL)
    graph = body.graph([trip, going, state], [goes_on, _next_state(body, state), stacked])

    trips = g.random.randint(0, _MOST_TRIPS)
    if g.chance(0.6):
        trips = sizes.scalar(g, g.op("Mod", [sizes.computed(g, 1)[0], _MOST_TRIPS + 1], [1]))
    outputs = [g.value(dims), g.value([Size(_MOST_TRIPS), *unknown(stacked.dims)])]
    g.node("Loop", [trips, g.choose(None, g.constant(True, BOOL), _flag(g)), first], outputs, body=graph)
    return g.choose(*outputs)


def scan(g):
    x, first, body = g.tensor(1), g.tensor(), _nested(g)
    axis = g.axis(x.rank)
    state, item = body.value(first.dims), body.value(x.dims[:axis] + x.dims[axis % x.rank + 1 :])
    body.tensors.append(item)
    result = body.grow(1)
    place = g.random.randint(0, result.rank)
    dims = unknown(result.dims)
    outputs = [g.value(first.dims), g.value([*dims[:place], x.dims[axis], *dims[place:]])]
    graph = body.graph([state, item], [state, result])
    g.node("Scan", [first, x], outputs, body=graph, num_scan_inputs=1, scan_input_axes=[axis], scan_output_axes=[place])
    return outputs[1]


def call(g):
    x, body = g.tensor(), _nested(g, captures=False)
    formal = body.value([Size(dim.limit) if isinstance(dim, Size) else dim for dim in x.dims])
    body.tensors.append(formal)
    result = body.grow(2)
    result = body.op("Identity", [result], result.dims)
    name, imports = f"f_{formal.name}", [helper.make_opsetid("", g.opset), helper.make_opsetid(FUNCTION_DOMAIN, 1)]
    g.functions.append(helper.make_function(FUNCTION_DOMAIN, name, [formal.name], [result.name], body.nodes, imports))
    for argument in [x, g.tensor(x.rank, x.rank)][: g.choose(1, 2)]:
        output = g.value(unknown(result.dims))
        g.nodes.append(helper.make_node(name, [argument.name], [output.name], domain=FUNCTION_DOMAIN))
    return output


def sequence(g):
    x = g.tensor(1)
    axis = g.axis(x.rank)
    if g.chance():
        items = g.op("SequenceConstruct", [x, g.choose(x, g.tensor(x.rank, x.rank))], [])
    else:
        items = g.op("SplitToSequence", [x], [], split=g.choose(None, 1, 2, [1, 1]), axis=axis)
    if g.chance(0.3):
        items = g.op("SequenceInsert", [items, x], [], position=g.maybe(0))
    if g.chance(0.2):
        items = g.op("SequenceErase", [items], [], position=g.maybe(0))
    if g.chance(0.2):
        body = _nested(g)
        item = body.value(unknown(x.dims))
        body.tensors.append(item)
        x = body.grow(1)
        items = g.op("SequenceMap", [items], [], body=body.graph([item], [x]))
    match g.choose("at", "concat", "stack", "length"):
        case "at":
            return g.op("SequenceAt", [items, g.choose(0, -1, 1)], unknown(x.dims))
        case "concat":
            return g.op("ConcatFromSequence", [items], unknown(x.dims, 2), axis=axis)
        case "stack":
            return g.op("ConcatFromSequence", [items], [Size(3), *unknown(x.dims)], axis=0, new_axis=1)
    count = g.op("SequenceLength", [items], [], INT64)
    return g.op("Range", [0, count, 1], [Size(limit(*x.dims) + 3)], INT64)


def optional(g):
    x = g.tensor()
    return g.op("OptionalGetElement", [g.op("Optional", [x], [])], x.dims)


STEPS = {optional: 0.3, branch: 3, loop: 3, scan: 2, call: 2, sequence: 3}
