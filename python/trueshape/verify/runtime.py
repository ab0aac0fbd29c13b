"""Loads and runs models in ONNX Runtime."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .inputs import Inputs

# Unless this is set when it is imported, ONNX Runtime sends usage data to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime as ort

_FATAL_ONLY = 4


class RunError(RuntimeError):
    """ONNX Runtime refused a model, or failed on its inputs."""


def _feedable(value: Any) -> Any:
    """Wraps an array of a type that numpy itself lacks, such as bfloat16."""
    if isinstance(value, np.ndarray) and value.dtype.type.__module__ != "numpy":
        return ort.OrtValue.ortvalue_from_numpy_with_onnx_type(value, onnx.helper.np_dtype_to_tensor_dtype(value.dtype))
    return value


class Session:
    """A loaded model. `data_folder` holds its external data; with `profile`, a trace is written to that prefix."""

    def __init__(
        self, model: onnx.ModelProto, *, optimize: bool, data_folder: Path | None = None, profile: Path | None = None
    ) -> None:
        options = ort.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = 1
        if not optimize:
            # Neither folding nor shared buffers, which both trust the runtime's own inference.
            options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
            options.enable_mem_reuse = options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        if data_folder:
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(data_folder))
        if profile:
            options.enable_profiling = True
            options.profile_file_prefix = str(profile)
        try:
            self._session = ort.InferenceSession(
                model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # The runtime's exceptions have no common base.
            raise RunError(str(error)) from error

    def run(self, inputs: Inputs) -> dict[str, Any]:
        """Returns the outputs by name."""
        names = [output.name for output in self._session.get_outputs()]
        try:
            results = self._session.run(names, {name: _feedable(value) for name, value in inputs.items()})
        except Exception as error:
            raise RunError(str(error)) from error
        return dict(zip(names, results, strict=True))

    def end_profile(self) -> Path:
        """Returns the file that holds the trace of all runs."""
        return Path(self._session.end_profiling())
