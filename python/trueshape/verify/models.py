"""Verifies a whole model, at sizes that trueshape chooses."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import onnx

import trueshape

from .graphs import required_inputs
from .inputs import Inputs, make_inputs
from .results import compare_results
from .runtime import RunError, Session
from .shapes import Run, compare_shapes

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._options import Options
    from .._sources import ModelLike

Sizes = Sequence[Mapping[str, int]]


def _folder(model: ModelLike) -> Path | None:
    return Path(model).absolute().parent if isinstance(model, str | os.PathLike) else None


def _load(model: ModelLike) -> onnx.ModelProto:
    from .._sources import whole  # It needs the native module, which the rest of this package does not.

    source = whole(model)
    return onnx.ModelProto.FromString(Path(source).read_bytes() if isinstance(source, str) else source)


def _sizes_to_run(inference: trueshape.Inference, sizes: Sizes | None) -> Sizes:
    inference.raise_if_errors()
    chosen = inference.sample_sizes() if sizes is None else sizes
    if not chosen:
        raise RunError("no sizes were found that meet the model's requirements; give some")
    return chosen


def verify_shapes(model: ModelLike, sizes: Sizes | None = None, **options: Unpack[Options]) -> list[Run]:
    """Infers a model, runs it on random inputs, and compares the shape of every tensor with the inferred one.

    Without `sizes`, it runs at a few small ones that meet its requirements. Raises RunError if it does not load.
    """
    inference = trueshape.infer(model, **options)
    chosen = _sizes_to_run(inference, sizes)
    return compare_shapes(inference.to_proto(), chosen, [options.get("values", {})] * len(chosen), _folder(model))


def _frozen_inputs(original: onnx.ModelProto, fixed: onnx.ModelProto, folder: Path | None) -> Inputs:
    """Returns the values of the inputs that the fix turned into constants."""
    lost = {value.name for value in required_inputs(original)}
    return {
        tensor.name: onnx.numpy_helper.to_array(tensor, str(folder or ""))
        for tensor in fixed.graph.initializer
        if tensor.name in lost
    }


def verify_results(
    fixed: ModelLike, original: ModelLike, sizes: Sizes | None = None, **options: Unpack[Options]
) -> list[Run]:
    """Runs a fixed model and its original on the same random inputs, and compares their outputs.

    The sizes and the options are those of the fixed model. The original must take the same inputs at those sizes.
    """
    inference = trueshape.infer(fixed, **options)
    chosen = _sizes_to_run(inference, sizes)
    annotated, source = inference.to_proto(), _load(original)
    session = Session(_load(fixed), optimize=True, data_folder=_folder(fixed))
    reference = Session(source, optimize=False, data_folder=_folder(original))
    frozen = _frozen_inputs(source, annotated, _folder(fixed))

    def run(seed: int, at: Mapping[str, int]) -> Run:
        inputs = make_inputs(annotated, at, options.get("values"), seed)
        try:
            expected = reference.run(frozen | inputs)
        except RunError as error:
            return Run(at, error=f"the original does not run: {error}")
        try:
            differences = compare_results(expected, session.run(inputs))
        except RunError as error:
            differences = [f"only the original runs: {error}"]
        return Run(at, compared=len(expected), differences=tuple(differences))

    return [run(seed, at) for seed, at in enumerate(chosen)]
