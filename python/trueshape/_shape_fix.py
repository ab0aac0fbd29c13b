"""The classes of onnx-shape-fix, so that its programs run after a change of the import."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from . import handlers
from ._inference import Inference, fix
from ._rules import Context, Rules

if TYPE_CHECKING:
    from ._dims import Size
    from ._options import Options, Path


class BatchTracker:
    """Tells which axis of each tensor carries the batch."""

    def __init__(self, axes: Mapping[str, int]) -> None:
        self._axes = axes

    def get_batch_dim(self, name: str) -> int | None:
        """Returns the axis, or None if the tensor has none or the batch was not tracked."""
        return self._axes.get(name)


class ShapePropagator:
    """Infers the shapes of a model's file, and saves it with them."""

    _is_particle_transformer = False

    def __init__(
        self,
        model_path: Path,
        input_shapes: Mapping[str, Sequence[Size | str]] | None = None,
        verbose: bool = False,
        track_batch: bool = True,
    ) -> None:
        self.model_path = model_path
        self.input_shapes = dict(input_shapes or {})
        self.verbose = verbose
        self.track_batch = track_batch
        self.shape_dict: dict[str, list[Size]] = {}
        """The sizes of each tensor whose rank is known, after `propagate()`."""
        self.batch_tracker = BatchTracker({})

    def propagate(self) -> ShapePropagator:
        """Fills `shape_dict` and `batch_tracker`, and returns itself. Raises ModelError if the model cannot run."""
        inference = Inference(self.model_path, **self._options())
        inference.raise_if_errors()
        self.shape_dict = {name: list(shape) for name, shape in inference.shapes.items() if shape is not None}
        places = inference.track_batch().places if self.track_batch else {}
        self.batch_tracker = BatchTracker({name: place.axis for name, place in places.items() if place})
        if self.verbose:
            for name, shape in self.shape_dict.items():
                print(f"{name!r}: {shape}")
        return self

    def save_model_with_shapes(self, path: Path, remove_batch: bool = False) -> None:
        """Writes the model with the given input shapes, and every shape that follows from them."""
        fix(
            self.model_path,
            remove_batch=remove_batch,
            particle_transformer=self._is_particle_transformer,
            **self._options(),
        ).save(path)

    def _options(self) -> Options:
        rules = Rules()
        if handlers.registered:
            # A handler knows neither its domain nor its element type, so both are taken from a run without it.
            values = Inference(self.model_path, input_shapes=self.input_shapes).values
            element_types = {name: value.type.element_type for name, value in values.items()}
            operators = {(value.producer.domain, value.producer.op_type) for value in values.values() if value.producer}
            for domain, op_type in operators:
                if handler_class := handlers.registered.get(op_type):
                    rules.register(domain, op_type)(partial(self._handle, handler_class(self.verbose), element_types))
        return {"input_shapes": self.input_shapes, "rules": rules}

    def _handle(self, handler: handlers.BaseHandler, element_types: Mapping[str, str | None], op: Context) -> None:
        node = op.node
        shapes = [list(op.shape(index)) if op.has_rank(index) else None for index in range(len(node.input))]
        self.shape_dict.update(
            (name, shape) for name, shape in zip(node.input, shapes, strict=True) if shape is not None
        )
        element_type = element_types.get(node.output[0]) or op.element_type(0)
        op.set_output(0, element_type, handler.handle_node(node, shapes, self))


class ParticleTransformerShapePropagator(ShapePropagator):
    """The same for a ParticleTransformer, which is saved as by `trueshape fix --particle-transformer`."""

    _is_particle_transformer = True
