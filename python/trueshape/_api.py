"""The names of the package. The native module finds its classes here too."""

from ._core import version as __version__
from ._costs import Amount, CostReport, Fit, LiveTensor, Moment, Omission, OperatorCost, ParameterGroup
from ._dims import Condition, Dim, Shape, Size, maximum, minimum
from ._errors import Error, FileError, ModelError, RefusedError, UsageError
from ._findings import (
    AxisExplanation,
    BatchObstacle,
    BatchPlace,
    BatchReport,
    Change,
    CheckResult,
    Coverage,
    Diagnostic,
    Explanation,
    ExplanationStep,
    Location,
    Operand,
    Requirement,
)
from ._graph import Graph, Node, Tensor, Type, Value
from ._infer import infer_shapes, infer_shapes_path
from ._inference import FixResult, Inference, check, explain, fix, infer, report
from ._options import Options
from ._rules import Context, NodeInput, Rules, infer_node
from ._shape_fix import ParticleTransformerShapePropagator, ShapePropagator

__all__ = [
    "Amount",
    "AxisExplanation",
    "BatchObstacle",
    "BatchPlace",
    "BatchReport",
    "Change",
    "CheckResult",
    "Condition",
    "Context",
    "CostReport",
    "Coverage",
    "Diagnostic",
    "Dim",
    "Error",
    "Explanation",
    "ExplanationStep",
    "FileError",
    "Fit",
    "FixResult",
    "Graph",
    "Inference",
    "LiveTensor",
    "Location",
    "ModelError",
    "Moment",
    "Node",
    "NodeInput",
    "Omission",
    "Operand",
    "OperatorCost",
    "Options",
    "ParameterGroup",
    "ParticleTransformerShapePropagator",
    "RefusedError",
    "Requirement",
    "Rules",
    "Shape",
    "ShapePropagator",
    "Size",
    "Tensor",
    "Type",
    "UsageError",
    "Value",
    "__version__",
    "check",
    "explain",
    "fix",
    "infer",
    "infer_node",
    "infer_shapes",
    "infer_shapes_path",
    "maximum",
    "minimum",
    "report",
]
