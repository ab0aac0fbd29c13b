"""Checks trueshape's answers against real runs. Needs the extra `verify`: onnx and onnxruntime."""

from .formulas import FormulaError, evaluate
from .inputs import dim_names, make_inputs
from .models import verify_results, verify_shapes
from .results import compare_results
from .runtime import RunError, Session
from .shapes import Mismatch, Run, compare_shapes

__all__ = [
    "FormulaError",
    "Mismatch",
    "Run",
    "RunError",
    "Session",
    "compare_results",
    "compare_shapes",
    "dim_names",
    "evaluate",
    "make_inputs",
    "verify_results",
    "verify_shapes",
]
