"""Shape inference from one model to another."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:
    import onnx


@overload
def infer_shapes(model: bytes) -> bytes: ...
@overload
def infer_shapes(model: onnx.ModelProto) -> onnx.ModelProto: ...
def infer_shapes(model: bytes | onnx.ModelProto) -> bytes | onnx.ModelProto:
    """Returns a copy of the model, of the same kind, in which every value has its inferred type and shape."""
    from . import _core  # Imported here, since trueshape.verify works without the native module.

    if isinstance(model, bytes):
        return _core.infer_shapes(model)
    annotated: onnx.ModelProto = type(model).FromString(_core.infer_shapes(model.SerializeToString()))
    return annotated
