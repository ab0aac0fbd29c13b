"""Holds the shapes that a model states against those of real runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx

from .formulas import FormulaError, evaluate
from .graphs import tensor_type
from .inputs import make_inputs
from .probes import Observation, observe


@dataclass(frozen=True)
class Mismatch:
    """A false statement about a tensor."""

    tensor: str
    stated: str
    actual: str

    def __str__(self) -> str:
        return f"'{self.tensor}' is stated to be {self.stated}, but is {self.actual}"


@dataclass(frozen=True)
class Run:
    """The outcome at one set of sizes. If the model does not run there, `error` says why and nothing is compared."""

    sizes: Mapping[str, int]
    error: str | None = None
    compared: int = 0
    mismatches: tuple[Mismatch, ...] = ()
    differences: tuple[str, ...] = ()  # Between the outputs of two models.


def _describe(element_type: int, dims: Sequence[object] | None) -> str:
    name = onnx.TensorProto.DataType.Name(element_type).lower()
    return name if dims is None else f"{name}[{', '.join('?' if dim is None else str(dim) for dim in dims)}]"


def _stated_dims(observation: Observation) -> list[int | str | None] | None:
    declared = tensor_type(observation.declared.type)
    if not declared.HasField("shape"):
        return None
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in declared.shape.dim]


def _agrees(dim: int | str | None, size: int, names: dict[str, int]) -> bool:
    """A text that cannot be evaluated is a name: it stands for the size at which it is first seen, from then on."""
    if not isinstance(dim, str):
        return dim is None or dim == size
    try:
        return evaluate(dim, names) == size
    except (FormulaError, KeyError):
        return names.setdefault(dim, size) == size
    except ZeroDivisionError:
        return False


def find_mismatches(observations: Sequence[Observation], sizes: Mapping[str, int]) -> list[Mismatch]:
    """Returns the first false statement about each tensor of one run."""
    names = dict(sizes)
    stated = [(observation, _stated_dims(observation)) for observation in observations]
    # Sizes that depend on data get their values first, since formulas may use them.
    for observation, dims in stated:
        for dim, size in zip(dims or (), observation.shape, strict=False):
            if isinstance(dim, str) and dim.isidentifier():
                names.setdefault(dim, size)

    mismatches: dict[str, Mismatch] = {}
    for observation, dims in stated:
        name, shape = observation.declared.name, observation.shape
        element_type = tensor_type(observation.declared.type).elem_type
        shape_holds = dims is None or (
            len(dims) == len(shape) and all(_agrees(dim, size, names) for dim, size in zip(dims, shape, strict=True))
        )
        if not shape_holds or element_type != observation.element_type:
            actual = _describe(observation.element_type, shape)
            mismatches.setdefault(name, Mismatch(name, _describe(element_type, dims), actual))
    return list(mismatches.values())


def compare_shapes(
    annotated: onnx.ModelProto,
    sizes: Sequence[Mapping[str, int]],
    values: Sequence[Mapping[str, Any]] | None = None,
    data_folder: Path | None = None,
) -> list[Run]:
    """Runs a model at each set of sizes, and compares every type and shape that it states, in subgraphs too.

    `values` gives, for each run, the inputs that must not be random. Raises RunError if the model does not load.
    """
    inputs = [make_inputs(annotated, at, values[seed] if values else None, seed) for seed, at in enumerate(sizes)]
    runs = []
    for at, trace in zip(sizes, observe(annotated, inputs, data_folder), strict=True):
        if trace.error or not trace.windows_fit:
            runs.append(Run(at, error=trace.error or "a pooling window does not fit its input"))
        else:
            mismatches = tuple(find_mismatches(trace.observations, at))
            runs.append(Run(at, compared=len(trace.observations), mismatches=mismatches))
    return runs
