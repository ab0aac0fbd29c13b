"""Observes the real type and shape of a model's values, in every graph and on every trip.

Each value gets a Shape node of its own, a probe, and the runtime's profiler tells what each probe was given. So the
signatures of If, Loop and Scan stay as they are. The profiler sees only tensors; the sequences and optionals of the
main graph become its outputs instead.
"""

from __future__ import annotations

import itertools
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .graphs import Body, bodies_in, tensor_type
from .inputs import Inputs
from .runtime import RunError, Session
from .windows import POOLS, window_fits

_PROBE = "trueshape.probe."
_PROBE_EVENT = re.compile(re.escape(_PROBE) + r"(\d+).*_kernel_time$")
_RUN = "trueshape.run"
_RUN_OUTPUT = "trueshape.run.shape"
# The runtime has no Shape kernel for types that are narrower than a byte.
_PACKED = {number for name, number in onnx.TensorProto.DataType.items() if re.search(r"(INT|FLOAT)[24](?!\d)", name)}


@dataclass(frozen=True)
class Observation:
    """A tensor that a run produced, beside what the model declares of it."""

    declared: onnx.ValueInfoProto
    element_type: int
    shape: tuple[int, ...]


@dataclass
class Trace:
    """What one run showed."""

    error: str | None = None
    windows_fit: bool = True
    observations: list[Observation] = field(default_factory=list)


def _strip(graph: Body, owner: onnx.NodeProto | None) -> None:
    """Removes the annotations, which the runtime would believe, apart from those that it cannot do without."""
    del graph.value_info[:]
    if not owner or isinstance(graph, onnx.FunctionProto):
        return
    free = [*graph.input, *graph.output]
    if owner.op_type == "Loop":
        # The counter and the condition need their shapes. That of a stacked result is, after no trips, the output's.
        free = [*graph.input[2:], *graph.output[: len(graph.input) - 1]]
    elif owner.op_type == "Scan":
        free = list(graph.input)
        for value in graph.output:  # These need their ranks.
            for dim in tensor_type(value.type).shape.dim:
                dim.Clear()
    for value in free:
        if tensor_type(value.type).HasField("shape"):
            tensor_type(value.type).ClearField("shape")


def _arrays(result: Any) -> Iterator[Any]:
    for item in result if isinstance(result, list) else [result]:
        if item is not None:
            yield item


class _ProbedModel:
    def __init__(self, annotated: onnx.ModelProto) -> None:
        self.model = onnx.ModelProto()
        self.model.CopyFrom(annotated)
        self._probed: list[onnx.ValueInfoProto | onnx.NodeProto] = []  # A node is a pool whose input is probed.
        self._exposed: list[onnx.ValueInfoProto] = []
        pairs = zip(bodies_in(annotated), bodies_in(self.model), strict=True)
        for index, ((original, owner), (graph, _)) in enumerate(pairs):
            _strip(graph, owner)
            self._add_probes(original, graph, is_main=index == 0)

        if not any(opset.domain in ("", "ai.onnx") for opset in self.model.opset_import):
            self.model.opset_import.add(domain="", version=13)
        # The length of one more input numbers the runs in the profile. Its probe is an output that always exists.
        self.model.graph.input.append(onnx.helper.make_tensor_value_info(_RUN, onnx.TensorProto.FLOAT, [None]))
        self.model.graph.node.add(op_type="Shape", name=_RUN, input=[_RUN], output=[_RUN_OUTPUT])
        del self.model.graph.output[:]
        for name in dict.fromkeys([_RUN_OUTPUT, *(value.name for value in self._exposed)]):
            self.model.graph.output.add(name=name)

    def _add_probes(self, original: Body, graph: Body, *, is_main: bool) -> None:
        subjects: list[tuple[str, onnx.ValueInfoProto | onnx.NodeProto]] = []
        signature = (*original.input, *original.output) if isinstance(original, onnx.GraphProto) else ()
        for value in (*signature, *original.value_info):
            element_type = tensor_type(value.type).elem_type
            if not element_type or element_type in _PACKED:
                continue
            if value.type.HasField("tensor_type"):
                subjects.append((value.name, value))
            elif is_main:
                self._exposed.append(value)
        subjects += [(node.input[0], node) for node in original.node if node.op_type in POOLS]
        for name, subject in subjects:
            probe = f"{_PROBE}{len(self._probed)}"
            graph.node.add(op_type="Shape", name=probe, input=[name], output=[probe])
            self._probed.append(subject)

    def read_outputs(self, results: dict[str, Any], trace: Trace) -> None:
        for value in self._exposed:
            for array in _arrays(results[value.name]):
                element_type = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
                trace.observations.append(Observation(value, element_type, array.shape))

    def read_event(self, event: dict[str, Any], trace: Trace) -> None:
        if not (probe := _PROBE_EVENT.search(event["name"])):
            return
        subject = self._probed[int(probe[1])]
        for tensor in event["args"]["input_type_shape"]:
            [(type_name, shape)] = tensor.items()
            if isinstance(subject, onnx.NodeProto):
                trace.windows_fit &= window_fits(subject, shape)
            else:
                element_type = onnx.TensorProto.DataType.Value(type_name.upper())
                trace.observations.append(Observation(subject, element_type, tuple(shape)))


def observe(annotated: onnx.ModelProto, runs: Sequence[Inputs], data_folder: Path | None = None) -> list[Trace]:
    """Runs the model without its annotations on each set of inputs. Raises RunError if it does not load."""
    probed = _ProbedModel(annotated)
    traces = [Trace() for _ in runs]
    with tempfile.TemporaryDirectory() as folder:
        session = Session(probed.model, optimize=False, data_folder=data_folder, profile=Path(folder, "trace"))
        for number, (inputs, trace) in enumerate(zip(runs, traces, strict=True)):
            try:
                probed.read_outputs(session.run({**inputs, _RUN: np.empty(number, np.float32)}), trace)
            except RunError as error:
                trace.error = str(error)
        events = json.loads(session.end_profile().read_text(errors="replace"), strict=False)

    for _, group in itertools.groupby(events, lambda event: event["name"] == "model_run"):
        run = list(group)
        for marker in (event for event in run if event["name"] == f"{_RUN}_kernel_time"):
            [number] = marker["args"]["input_type_shape"][0]["float"]
            for event in run:
                probed.read_event(event, traces[number])
    return traces
