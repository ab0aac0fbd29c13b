"""A model's graphs with their inferred types. The native module fills the fields by position."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from ._dims import Shape, Size


@dataclass(frozen=True, repr=False)
class Type:
    """What is known of a value."""

    kind: Literal["unknown", "tensor", "sparse_tensor", "sequence", "optional", "map", "opaque"]
    element_type: str | None
    """Of a tensor or of a map's keys, as in ONNX's text syntax: `float`, `int64`."""
    shape: Shape | None
    """None for an unknown rank, and `()` for a scalar."""
    elements: tuple[Size, ...] | None
    """Of a small integer tensor that is computed from sizes, in row-major order."""
    item: Type | None
    """Of a sequence or an optional, or a map's values."""
    length: Size
    """Of a sequence."""
    text: str = field(compare=False)

    def __repr__(self) -> str:
        return self.text


class TensorData(Protocol):
    def integers(self) -> tuple[int, ...] | None: ...
    def reals(self) -> tuple[float, ...] | None: ...
    def proto(self) -> bytes: ...


@dataclass(eq=False)
class Tensor:
    """A tensor that is stored in a model. Its data is read only when it is asked for."""

    element_type: str | None
    shape: tuple[int, ...]
    _data: TensorData = field(repr=False)

    def tolist(self) -> Any:
        """Returns the elements as nested lists, or for a scalar the number itself, from external data too.

        Returns None if the data is absent, or of a type other than an integer, bool or a float of 16 bits or more.
        """
        elements = self._data.integers()
        flat = self._data.reals() if elements is None else elements
        if flat is None:
            return None
        return _nested([bool(each) for each in flat] if self.element_type == "bool" else list(flat), self.shape)

    def to_bytes(self) -> bytes:
        """Returns the serialized TensorProto or SparseTensorProto, as the model has it."""
        return self._data.proto()


def _nested(flat: list[Any], shape: tuple[int, ...]) -> Any:
    if len(shape) <= 1:
        return flat if shape else flat[0]
    step = len(flat) // max(shape[0], 1)
    return [_nested(flat[row * step : (row + 1) * step], shape[1:]) for row in range(shape[0])]


@dataclass(eq=False)
class Value:
    """One name in one scope. A body that reads an outer value has the outer Value."""

    name: str
    type: Type
    initializer: Tensor | None = field(repr=False)
    producer: Node | None = field(default=None, repr=False)
    consumers: tuple[Node, ...] = field(default=(), repr=False)
    """Each once, those in bodies too."""

    @property
    def shape(self) -> Shape | None:
        """The shape of its type."""
        return self.type.shape


@dataclass(eq=False)
class Node:
    """One use of an operator. An input or output that is omitted is None."""

    name: str
    domain: str
    """Empty for the default one."""
    op_type: str
    inputs: tuple[Value | None, ...]
    outputs: tuple[Value | None, ...]
    attributes: dict[str, Attribute] = field(repr=False)


@dataclass(eq=False)
class Graph:
    """The main graph, or the body of a control-flow node."""

    name: str
    inputs: tuple[Value, ...]
    outputs: tuple[Value, ...]
    initializers: tuple[Value, ...] = field(repr=False)
    nodes: tuple[Node, ...] = field(repr=False)
    """In an order in which they can run."""


Attribute: TypeAlias = int | float | str | tuple[int, ...] | tuple[float, ...] | tuple[str, ...] | Tensor | Graph | None
"""None stands for the other kinds: types, and lists of tensors or graphs."""
