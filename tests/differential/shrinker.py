"""Makes a failing model smaller."""

import onnx

from trueshape.verify.graphs import bodies_in

from .generator import names_read, tidy


def _bodies(model):
    return [body for body, _ in bodies_in(model)]


def _without_node(model, body_index, node_index):
    """Returns the model without a node, whose readers take its first input instead; None if it has none."""
    smaller = onnx.ModelProto()
    smaller.CopyFrom(model)
    body = _bodies(smaller)[body_index]
    node = body.node[node_index]
    results = {getattr(value, "name", value) for value in body.output} if body_index else set()
    if results & {*node.output} or (not node.input and names_read(body.node) & {*node.output}):
        return None
    for reader in (reader for other in _bodies(smaller) for reader in other.node):
        reader.input[:] = [node.input[0] if name in node.output else name for name in reader.input]
    del body.node[node_index]
    called = {node.op_type for other in _bodies(smaller) for node in other.node}
    for index in reversed(range(len(smaller.functions))):
        if smaller.functions[index].name not in called:
            del smaller.functions[index]
    tidy(smaller)
    return smaller if smaller.graph.node else None


def _candidates(model):
    for body_index, body in enumerate(_bodies(model)):
        for node_index in reversed(range(len(body.node))):
            if smaller := _without_node(model, body_index, node_index):
                yield smaller


def shrink(model, still_fails):
    """Removes nodes for as long as `still_fails(model)` holds."""
    while smaller := next(filter(still_fails, _candidates(model)), None):
        model = smaller
    return model
