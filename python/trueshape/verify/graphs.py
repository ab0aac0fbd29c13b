"""Walks over the graphs of a model."""

from __future__ import annotations

from collections.abc import Iterator

import onnx


def graphs_in(
    graph: onnx.GraphProto, owner: onnx.NodeProto | None = None
) -> Iterator[tuple[onnx.GraphProto, onnx.NodeProto | None]]:
    """Yields the graph and every graph nested in it, each with the node that holds it."""
    yield graph, owner
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs_in(attribute.g, node)


def required_inputs(model: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    """Returns the inputs that have no default."""
    defaults = {initializer.name for initializer in model.graph.initializer}
    return [value for value in model.graph.input if value.name not in defaults]


def tensor_type(declared: onnx.TypeProto) -> onnx.TypeProto.Tensor:
    """Returns the type of a tensor, or of the tensors in a sequence or an optional; else an empty one."""
    if declared.HasField("sequence_type"):
        return tensor_type(declared.sequence_type.elem_type)
    if declared.HasField("optional_type"):
        return tensor_type(declared.optional_type.elem_type)
    return declared.tensor_type
