"""Inferring, checking, explaining, fixing and measuring a model."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ._errors import UsageError
from ._options import request_for
from ._sources import HeldBack, LightModel, as_proto, whole
from ._tables import html_table

if TYPE_CHECKING:
    import onnx
    from typing_extensions import Unpack

    from . import _core
    from ._costs import CostReport
    from ._dims import Shape, Size
    from ._findings import BatchReport, Change, CheckResult, Coverage, Diagnostic, Explanation, Requirement
    from ._graph import Graph, Type, Value
    from ._options import Options, Path
    from ._sources import ModelLike


def _save(model: _core.OutputModel, path: Path) -> None:
    for warning in model.save(os.fspath(path)):
        warnings.warn(warning, stacklevel=3)


def _batch_choices(batch: int | str | Sequence[str]) -> list[str]:
    return [str(batch)] if isinstance(batch, int | str) else list(batch)


def _parse(model: bytes) -> onnx.ModelProto:
    import onnx  # It is optional.

    return onnx.ModelProto.FromString(model)


class Inference:
    """All that is known of one model under given options. Each part is worked out when it is first asked for.

    A ModelProto's weights are not copied, so do not change it while this is in use.
    """

    def __init__(self, model: ModelLike, **options: Unpack[Options]) -> None:
        proto = as_proto(model)
        self._light = None if proto is None else LightModel(proto)
        self._native = request_for(self._light.to_bytes() if self._light else whole(model), options).infer()
        self._options = options
        self._lock = threading.RLock()  # The native methods release the GIL, and fill caches.

    @cached_property
    def _graph_and_values(self) -> tuple[Graph, tuple[Value, ...]]:
        with self._lock:
            graph, values = self._native.graph()
        weights = self._light.weights if self._light else {}
        for value in graph.initializers:
            if value.initializer and value.name in weights:
                value.initializer._data = HeldBack(weights[value.name])
        return graph, values

    @property
    def graph(self) -> Graph:
        """The main graph, with its nodes in order and each value's type, producer and consumers."""
        return self._graph_and_values[0]

    @cached_property
    def values(self) -> dict[str, Value]:
        """Every value by its name, those in bodies too. Where scopes share a name, the first has it."""
        by_name: dict[str, Value] = {}
        for value in self._graph_and_values[1]:
            by_name.setdefault(value.name, value)
        return by_name

    @cached_property
    def _types(self) -> dict[str, Type]:
        with self._lock:
            return self._native.types()

    @cached_property
    def shapes(self) -> dict[str, Shape | None]:
        """The shape of each of `values`. It is None for an unknown rank, and for what is no tensor."""
        return {name: type_.shape for name, type_ in self._types.items()}

    @cached_property
    def elements(self) -> dict[str, tuple[Size, ...]]:
        """The elements of the small integer tensors that are computed from sizes, such as a Reshape's target."""
        return {name: type_.elements for name, type_ in self._types.items() if type_.elements is not None}

    @cached_property
    def coverage(self) -> Coverage:
        """How many values are resolved and unresolved, and where knowledge was first lost."""
        with self._lock:
            return self._native.coverage()

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The faults of the graph, and its declarations as the policy judges them. Errors come first."""
        with self._lock:
            return self._native.findings()

    @cached_property
    def requirements(self) -> tuple[Requirement, ...]:
        """The conditions on the input dims without which the model does not run."""
        return self.check().requirements

    def check(self) -> CheckResult:
        """Returns whether the model runs, at which sizes, and if not why."""
        with self._lock:
            return self._native.check()

    def raise_if_errors(self) -> None:
        """Raises ModelError if one of `diagnostics` is an error."""
        with self._lock:
            self._native.raise_if_errors()

    def explain(self, tensor: str, axis: int | None = None) -> Explanation:
        """Returns where a tensor's sizes come from, or the one along `axis`."""
        with self._lock:
            return self._native.explain(tensor, axis)

    def track_batch(self, batch: int | str | Sequence[str] = ()) -> BatchReport:
        """Returns where the batch lies in each tensor. `batch` says where the inputs have it, as for `fix`."""
        with self._lock:
            return self._native.track_batch(_batch_choices(batch))

    def sample_sizes(self) -> tuple[dict[str, int], ...]:
        """Returns a few small sizes for the inputs' dims that meet the model's requirements. There may be none."""
        with self._lock:
            return self._native.sample_sizes()

    def _annotated(self) -> _core.OutputModel:
        with self._lock:
            return self._native.annotated()

    def _annotated_with_weights(self) -> _core.OutputModel:
        if self._light and self._light.weights:
            return request_for(whole(self._light.proto), self._options).infer().annotated()
        return self._annotated()

    def to_proto(self) -> onnx.ModelProto:
        """Returns the model with a true type on every value, and nothing else changed. External data is not loaded."""
        annotated = self._annotated().to_bytes()
        return self._light.with_annotations(annotated) if self._light else _parse(annotated)

    def to_bytes(self) -> bytes:
        """Returns the same model, serialized."""
        return self._annotated_with_weights().to_bytes()

    def save(self, path: Path) -> None:
        """Writes the same model. An existing file is replaced only once the new one is whole."""
        _save(self._annotated_with_weights(), path)

    def _summary(self) -> str:
        counts = self.coverage
        return f"{counts.resolved} resolved, {counts.sized_by_data} sized by data, {counts.unresolved} unresolved"

    def __repr__(self) -> str:
        return f"<Inference: {self._summary()}>"

    def _repr_html_(self) -> str:
        shown = (value for value in self.values.values() if not value.initializer)
        rows = [(each.name, each.producer.op_type if each.producer else "", each.type) for each in shown]
        return html_table(self._summary(), ("tensor", "operator", "type"), rows)


class FixResult:
    """A fixed model, the `changes` that made it, and the warnings about it, as `diagnostics`."""

    def __init__(
        self, model: _core.OutputModel, changes: tuple[Change, ...], diagnostics: tuple[Diagnostic, ...]
    ) -> None:
        self._model = model
        self.changes = changes
        self.diagnostics = diagnostics

    def to_bytes(self) -> bytes:
        """Returns the serialized model."""
        return self._model.to_bytes()

    def to_proto(self) -> onnx.ModelProto:
        """Returns the model. External data is not loaded."""
        return _parse(self.to_bytes())

    def save(self, path: Path) -> None:
        """Writes the model. An existing file is replaced only once the new one is whole."""
        _save(self._model, path)

    def __repr__(self) -> str:
        return f"<FixResult: {len(self.changes)} changes>"

    def _repr_html_(self) -> str:
        rows = [(change.code, change.subject, change.detail) for change in self.changes]
        return html_table(f"{len(rows)} changes", ("change", "of", "detail"), rows)


def infer(model: ModelLike, **options: Unpack[Options]) -> Inference:
    """Infers every value of a model. Its faults raise nothing: they are among the result's `diagnostics`."""
    return Inference(model, **options)


def check(model: ModelLike, **options: Unpack[Options]) -> CheckResult:
    """Returns whether a model runs, at which sizes, and if not why."""
    return Inference(model, **options).check()


def explain(model: ModelLike, tensor: str, axis: int | None = None, **options: Unpack[Options]) -> Explanation:
    """Returns where a tensor's sizes come from, or the one along `axis`."""
    return Inference(model, **options).explain(tensor, axis)


def fix(
    model: ModelLike,
    *,
    fold: bool = False,
    remove_batch: bool = False,
    dynamic_batch: bool = False,
    particle_transformer: bool = False,
    batch: int | str | Sequence[str] = (),
    **options: Unpack[Options],
) -> FixResult:
    """Repairs a model's declarations, and pins the sizes and values that the options give.

    The result computes what the model does; where that cannot be had, this raises RefusedError.

    Args:
        fold: Replace shape computations by constants, inline decided branches, and drop what is dead.
        remove_batch: Make the model take one sample, without an axis for it.
        dynamic_batch: Make the model take any number of samples, as a dim named `batch`.
        particle_transformer: Check that the inputs share a batch and a number of particles, and fold.
        batch: Where the inputs have their batch: a dim's name or an axis for all, or `INPUT:AXIS` and `INPUT:none`.
            The default is the dim with a batch-like name, or else the first axis.
    """
    rewrites = {
        "fold": bool(fold),
        "remove_batch": bool(remove_batch),
        "dynamic_batch": bool(dynamic_batch),
        "particle_transformer": bool(particle_transformer),
        "batch": _batch_choices(batch),
    }
    return FixResult(*request_for(whole(model), options).fix(rewrites))


def report(
    model: ModelLike,
    *,
    fit: int | str | None = None,
    solve: str | None = None,
    page: Path | None = None,
    batch: int | str | Sequence[str] = (),
    **options: Unpack[Options],
) -> CostReport:
    """Returns a model's parameters, multiply-accumulates and peak memory. Raises ModelError if it does not run.

    Args:
        fit: The memory that there is, in bytes or as `"2GiB"`.
        solve: The dim whose largest size within `fit` is wanted. `dims` must give the others.
        page: Where to write an HTML page that recomputes all for any sizes, even if the model does not run.
        batch: Where the inputs have their batch, for the page, as for `fix`.
    """
    if (fit is None) != (solve is None):
        raise UsageError("fit and solve go together")
    proto = as_proto(model)
    wishes = {
        "fit": "" if fit is None else str(fit),
        "solve": solve or "",
        "page": os.fspath(page or ""),
        "batch": _batch_choices(batch),
    }
    return request_for(whole(model) if proto is None else LightModel(proto).to_bytes(), options).report(wishes)
