"""The forms in which a model comes: a path, bytes, a ModelProto or an onnx_ir model."""

from __future__ import annotations

import math
import os
import sys
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core

if TYPE_CHECKING:
    import onnx
    import onnx_ir

ModelLike: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | onnx.ModelProto | onnx_ir.Model"

# Inference reads no elements of a tensor of this size, unless they are int32, int64 or bool, and so may be indices.
_LEAST_WEIGHT = 1 << 17
_INDEX_TYPES = (6, 7, 9)
_EXTERNAL = 1


def is_onnx_ir(model: object) -> bool:
    return "onnx_ir" in sys.modules and isinstance(model, sys.modules["onnx_ir"].Model)


def like_onnx_ir(original: onnx_ir.Model, annotated: onnx.ModelProto) -> onnx_ir.Model:
    """Returns a new model that shares the original's weights, which know where their external data lies."""
    result = sys.modules["onnx_ir"].from_proto(annotated)
    for graph, source in zip(result.graphs(), original.graphs(), strict=True):
        for name, value in graph.initializers.items():
            value.const_value = source.initializers[name].const_value
    return result


def as_proto(model: ModelLike) -> onnx.ModelProto | None:
    """Returns None for a model that is a path or bytes."""
    if isinstance(model, str | os.PathLike | bytes | bytearray | memoryview):
        return None
    proto: Any = sys.modules["onnx_ir"].to_proto(model) if is_onnx_ir(model) else model
    if getattr(getattr(proto, "DESCRIPTOR", None), "name", None) != "ModelProto":
        raise TypeError(f"a model is a path, bytes, a ModelProto or an onnx_ir.Model, not {type(model).__name__}")
    return proto


def whole(model: ModelLike) -> bytes | str:
    """Returns the path or all the bytes of a model."""
    if isinstance(model, str | os.PathLike):
        return os.fspath(model)
    proto = as_proto(model)
    return bytes(model) if proto is None else proto.SerializeToString()  # type: ignore[arg-type]


def _copy_except(source: Any, target: Any, left_out: str) -> None:
    for descriptor, value in source.ListFields():
        if descriptor.name == left_out:
            continue
        if isinstance(value, int | str | bytes):
            setattr(target, descriptor.name, value)
        else:
            getattr(target, descriptor.name).MergeFrom(value)


class HeldBack:
    """The data of a weight that the library was not given."""

    def __init__(self, tensor: onnx.TensorProto) -> None:
        self._tensor = tensor

    def integers(self) -> tuple[int, ...] | None:
        return _core.Tensor.parse(self.proto()).integers()

    def reals(self) -> tuple[float, ...] | None:
        return _core.Tensor.parse(self.proto()).reals()

    def proto(self) -> bytes:
        return self._tensor.SerializeToString()


class LightModel:
    """A ModelProto as inference needs it: without the data of the main graph's large initializers."""

    def __init__(self, proto: onnx.ModelProto) -> None:
        self.proto = proto
        self.weights = {
            tensor.name: tensor
            for tensor in proto.graph.initializer
            if math.prod(tensor.dims) >= _LEAST_WEIGHT
            and tensor.data_type not in _INDEX_TYPES
            and tensor.data_location != _EXTERNAL
        }

    def to_bytes(self) -> bytes:
        if not self.weights:
            return self.proto.SerializeToString()
        light = type(self.proto)()
        _copy_except(self.proto, light, "graph")
        _copy_except(self.proto.graph, light.graph, "initializer")
        for tensor in self.proto.graph.initializer:
            if tensor.name in self.weights:
                light.graph.initializer.add(name=tensor.name, data_type=tensor.data_type, dims=tensor.dims)
            else:
                light.graph.initializer.append(tensor)
        return light.SerializeToString()

    def with_annotations(self, annotated_bytes: bytes) -> onnx.ModelProto:
        """Returns a copy of the whole model, with the annotations that the light one got."""
        annotated = type(self.proto).FromString(annotated_bytes)
        if not self.weights:
            return annotated
        result = type(self.proto)()
        result.CopyFrom(self.proto)
        result.ClearField("functions")
        result.functions.extend(annotated.functions)
        for name in ("node", "input", "output", "value_info"):
            result.graph.ClearField(name)
            getattr(result.graph, name).extend(getattr(annotated.graph, name))
        return result
