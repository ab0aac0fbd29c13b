"""Makes inputs for a model at given sizes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx

from .graphs import bodies_in, required_inputs, tensor_type

Inputs = dict[str, Any]

_SEQUENCE_LENGTH = 2
_SHARE_OF_ZEROS = 0.3  # So that sizes which depend on data differ from their bounds.


def dim_names(model: onnx.ModelProto) -> list[str]:
    """Returns the names of the inputs' dims, each once, in order."""
    dims = (dim for value in required_inputs(model) for dim in tensor_type(value.type).shape.dim)
    return list(dict.fromkeys(dim.dim_param for dim in dims if dim.dim_param))


def _shape(value: onnx.ValueInfoProto, sizes: Mapping[str, int]) -> list[int]:
    declared = tensor_type(value.type)
    if not declared.HasField("shape") or not all(dim.WhichOneof("value") for dim in declared.shape.dim):
        raise ValueError(f"the input '{value.name}' has no shape in numbers and names: give it a value")
    return [sizes[dim.dim_param] if dim.dim_param else dim.dim_value for dim in declared.shape.dim]


def _random_array(shape: list[int], dtype: np.dtype[Any], least: int, random: np.random.Generator) -> npt.NDArray[Any]:
    if dtype.kind == "O":
        return np.array(random.choice(["a", "b c", "d e f"], shape), dtype)
    if dtype.kind in "biu":
        return np.array(random.integers(0 if dtype.kind == "b" else least, 2, shape), dtype)
    return np.array(random.standard_normal(shape) * (random.random(shape) > _SHARE_OF_ZEROS)).astype(dtype)


def make_inputs(
    model: onnx.ModelProto, sizes: Mapping[str, int], values: Mapping[str, Any] | None = None, seed: int = 0
) -> Inputs:
    """Returns seeded random inputs whose named dims have the given sizes. `values` gives some inputs by name."""
    random = np.random.default_rng(seed)
    values = values or {}
    # 0 and 1 are the likeliest valid indices, but an integer division by 0 can end the process.
    divides = any(node.op_type in ("Div", "Mod") for graph, _ in bodies_in(model) for node in graph.node)
    inputs: Inputs = {}
    for value in [*required_inputs(model), *(value for value in model.graph.input if value.name in values)]:
        declared = tensor_type(value.type)
        dtype = onnx.helper.tensor_dtype_to_np_dtype(declared.elem_type)
        if value.name in values:
            array = np.array(values[value.name], dtype)
            if array.ndim == 0 and declared.HasField("shape"):
                array = np.full(_shape(value, sizes), array)
        else:
            array = _random_array(_shape(value, sizes), dtype, int(divides), random)
        inputs[value.name] = [array] * _SEQUENCE_LENGTH if value.type.HasField("sequence_type") else array
    return inputs
