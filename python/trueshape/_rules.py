"""Rules for your own operators, and the inference of a single node."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from . import _core
from ._dims import Condition, Shape, Size, condition_text
from ._errors import UsageError
from ._graph import Tensor, Type

if TYPE_CHECKING:
    import onnx

_REQUIRED: Any = object()


class Context:
    """One node, as its rule sees it. A rule states what the operator requires and what it yields.

    A method that finds a fault, or needs a rank that is not known, ends the rule. The context, and the names that it
    makes up for sizes, are valid until the rule returns.
    """

    def __init__(self, native: _core.Context) -> None:
        self._native = native

    @property
    def opset(self) -> int:
        """The version of the operator's domain that the model imports."""
        return self._native.opset()

    @property
    def node(self) -> onnx.NodeProto:
        """The node as the model has it."""
        import onnx  # It is optional.

        return onnx.NodeProto.FromString(self._native.proto())

    @property
    def input_count(self) -> int:
        """The number of inputs, up to the last that is not omitted."""
        return self._native.input_count()

    @property
    def output_count(self) -> int:
        """The number of outputs."""
        return self._native.output_count()

    def has_input(self, index: int) -> bool:
        """Returns False for an input that is omitted."""
        return self._native.has_input(index)

    def has_rank(self, index: int) -> bool:
        """Returns whether an input's rank is known."""
        return self._native.has_rank(index)

    def element_type(self, index: int) -> str | None:
        """Returns an input's element type, such as `float`, if it is known."""
        return self._native.element_type(index)

    def shape(self, index: int, rank: int | None = None) -> tuple[Any, ...]:
        """Returns an input's sizes, each an int or a Dim. Another rank than `rank` is a fault.

        If the rank is not known, the rule ends without a fault.
        """
        shape = self._native.shape(index)
        return shape if rank is None else self._native.shape_of_rank(index, rank)

    def elements(self, index: int) -> tuple[Size, ...] | None:
        """Returns the elements of a small integer input, if their number is known. An unknown one is None."""
        return self._native.elements(index)

    def attribute(self, name: str, default: Any = _REQUIRED) -> Any:
        """Returns a number, a str, a tuple of them, or a Tensor. Without a default, a missing attribute is a fault."""
        value = self._native.attribute(name)
        if value is None and default is _REQUIRED:
            self.fail(f"the attribute '{name}' is missing")
        return default if value is None else value

    def require(self, condition: Condition | bool, reason: str = "") -> None:
        """States something without which the node fails.

        If it is refuted, the node has a fault. If it is not proved, it becomes a requirement of the model, and a fact
        from here on.
        """
        self._native.require(condition_text(condition), reason or "the rule of this operator requires it")

    def proves(self, condition: Condition | bool) -> bool:
        """Returns whether the condition follows from what is known so far. Branch on sizes only by this."""
        return self._native.proves(condition_text(condition))

    def broadcast(self, one: Sequence[Size], other: Sequence[Size]) -> Shape:
        """Returns the shape that NumPy's broadcasting gives, and requires what it needs."""
        return self._native.broadcast(one, other)

    def size_from_data(self, lowest: Size = 0, highest: Size = None) -> Size:
        """Returns a new size that depends on the data, between the bounds that are known."""
        return self._native.size_from_data((lowest, highest))

    def fail(self, message: str) -> NoReturn:
        """Ends the rule with a fault."""
        self._native.fail(message)

    def set_output(self, index: int, element_type: str | int | None, shape: Sequence[Size] | None) -> None:
        """Makes an output a tensor. The element type is a name or ONNX's number; None stands for what is unknown."""
        self._native.set_output(index, (element_type, shape))

    def set_output_like(self, index: int, input_index: int) -> None:
        """Gives an output the type of an input, which need not be a tensor."""
        self._native.set_output_like(index, input_index)

    def set_elements(self, index: int, elements: Sequence[Size]) -> None:
        """States the elements of a small integer output, for the nodes that compute shapes from it."""
        self._native.set_elements(index, elements)


_Rule = TypeVar("_Rule", bound=Callable[[Context], None])


class Rules:
    """The built-in rules, unless `builtin` is False, and your own. Pass them to any function as `rules=`."""

    def __init__(self, *, builtin: bool = True) -> None:
        self._native = _core.Rules() if builtin else _core.Rules.none()

    def register(self, domain: str, op_type: str, since: int = 1) -> Callable[[_Rule], _Rule]:
        """Returns a decorator that makes a function the rule of an operator, from the opset `since` on.

        It replaces a built-in rule. It may be called several times for one node, and its exceptions reach the caller.
        """

        def add(rule: _Rule) -> _Rule:
            def run(native: _core.Context) -> None:
                try:
                    if rule(Context(native)) is not None:
                        raise UsageError("a value was returned, but a rule calls set_output")
                except UsageError as error:
                    raise UsageError(f"in the rule of {native.label()}: {error}") from error
                except Exception as error:
                    # As `add_note` does, which Python 3.10 lacks.
                    vars(error).setdefault("__notes__", []).append(f"in the rule of {native.label()}")
                    raise

            self._native.add(domain, op_type, since, run)
            return rule

        return add

    def load(self, path: str | os.PathLike[str]) -> Rules:
        """Adds the rules in a file of signatures, and returns itself. A mistake in the file raises FileError."""
        self._native.load(os.fspath(path))
        return self

    def parse(self, text: str) -> Rules:
        """Like `load`, from text."""
        self._native.parse(text)
        return self


def native_rules(rules: Rules | str | os.PathLike[str] | None) -> _core.Rules:
    if rules is None:
        return _core.Rules()
    return (rules if isinstance(rules, Rules) else Rules().load(rules))._native


@dataclass(frozen=True)
class NodeInput:
    """An input of a node that stands alone. Each name in it is a size of at least 1."""

    element_type: str | int | None
    shape: Sequence[Size | str] | None
    elements: Sequence[Size | str | float] | None = None
    """Those of a small tensor in row-major order, if they are known."""


def _native_attribute(value: Any) -> Any:
    if isinstance(value, Tensor):
        return _core.Tensor.parse(value.to_bytes())
    return _core.Tensor.parse(value.SerializeToString()) if hasattr(value, "raw_data") else value


def infer_node(
    op_type: str,
    inputs: Sequence[NodeInput | Type | None],
    attributes: Mapping[str, Any] | None = None,
    *,
    outputs: int = 1,
    domain: str = "",
    opset: int | None = None,
    rules: Rules | str | os.PathLike[str] | None = None,
) -> tuple[Type, ...]:
    """Returns the types of the outputs of one node, with no model around it. An omitted input is None.

    Attributes are numbers, strs, lists of them, or TensorProtos. The default opset is the newest.
    Raises ModelError if the node has a fault, and UsageError if there is no rule for it.
    """
    native = {name: _native_attribute(value) for name, value in (attributes or {}).items()}
    return _core.infer_node(domain, op_type, inputs, native, outputs, opset or 0, native_rules(rules))
