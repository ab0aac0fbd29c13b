"""Handlers as onnx-shape-fix has them. They serve ShapePropagator; `trueshape.Rules` serves everything."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import onnx

    from ._dims import Size
    from ._shape_fix import ShapePropagator

__all__ = ["BaseHandler", "register_handler"]


class BaseHandler:
    """Gives the shape of one operator's first output."""

    def __init__(self, verbose: bool = False) -> None:
        self.verbose = verbose

    def handle_node(
        self, node: onnx.NodeProto, input_shapes: list[Any], propagator: ShapePropagator
    ) -> Sequence[Size] | None:
        """Returns the shape, or None if it is not known. `input_shapes` has a list, or None, for each input."""
        raise NotImplementedError


registered: dict[str, type[BaseHandler]] = {}


def register_handler(op_type: str, handler_class: type[BaseHandler]) -> None:
    """Makes each later `propagate()` use the handler for this operator, in any domain."""
    registered[op_type] = handler_class
