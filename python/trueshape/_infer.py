"""Shape inference from one model to another, in place of `onnx.shape_inference`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, overload

from ._core import infer_shapes as _annotate
from ._inference import Inference
from ._sources import is_onnx_ir, like_onnx_ir

if TYPE_CHECKING:
    import onnx
    import onnx_ir
    from typing_extensions import Unpack

    from ._options import Options, Path


def _inferred(model: Any, strict_mode: bool, options: Options) -> Inference:
    if strict_mode:
        options.setdefault("policy", "strict")
    inference = Inference(model, **options)
    if strict_mode or options.get("policy") == "strict":
        inference.raise_if_errors()
    return inference


@overload
def infer_shapes(
    model: bytes, check_type: bool = ..., strict_mode: bool = ..., data_prop: bool = ..., **options: Unpack[Options]
) -> bytes: ...
@overload
def infer_shapes(
    model: onnx.ModelProto,
    check_type: bool = ...,
    strict_mode: bool = ...,
    data_prop: bool = ...,
    **options: Unpack[Options],
) -> onnx.ModelProto: ...
@overload
def infer_shapes(
    model: onnx_ir.Model,
    check_type: bool = ...,
    strict_mode: bool = ...,
    data_prop: bool = ...,
    **options: Unpack[Options],
) -> onnx_ir.Model: ...
def infer_shapes(
    model: Any, check_type: bool = False, strict_mode: bool = False, data_prop: bool = False, **options: Unpack[Options]
) -> Any:
    """Returns a copy of the model, of the same kind, in which every value has its inferred type and shape.

    What cannot be inferred is left open. Only with `strict_mode` or `policy="strict"` does a fault of the model raise
    ModelError. `check_type` and `data_prop` change nothing: types are always checked, and values always followed.
    """
    if type(model) is bytes and not (strict_mode or options):
        return _annotate(model)
    if isinstance(model, str | os.PathLike):
        raise TypeError("infer_shapes takes a model; for a path, use infer_shapes_path or infer")
    inference = _inferred(model, strict_mode, options)
    if isinstance(model, bytes | bytearray | memoryview):
        return inference.to_bytes()
    return like_onnx_ir(model, inference.to_proto()) if is_onnx_ir(model) else inference.to_proto()


def infer_shapes_path(
    model_path: Path,
    output_path: Path = "",
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
    **options: Unpack[Options],
) -> None:
    """Like `infer_shapes`, from file to file. As in onnx, the model's own file is replaced if no other is named."""
    _inferred(model_path, strict_mode, options).save(output_path or model_path)
