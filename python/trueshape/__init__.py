"""Infer, check and fix the tensor shapes of ONNX models."""

from ._infer import infer_shapes

__all__ = ["infer_shapes"]
