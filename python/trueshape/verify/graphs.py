"""Walks over the graphs of a model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import onnx

Body: TypeAlias = "onnx.GraphProto | onnx.FunctionProto"


def _nested(body: Body, owner: onnx.NodeProto | None) -> Iterator[tuple[Body, onnx.NodeProto | None]]:
    yield body, owner
    for node in body.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _nested(attribute.g, node)


def bodies_in(model: onnx.ModelProto) -> list[tuple[Body, onnx.NodeProto | None]]:
    """Returns the main graph, the functions and every graph nested in them, each with the node that holds it."""
    roots: list[Body] = [model.graph, *model.functions]
    return [pair for root in roots for pair in _nested(root, None)]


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
