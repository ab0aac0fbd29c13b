"""Sizes that are formulas, and statements about them."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import TypeAlias

from . import _core
from ._errors import UsageError


def _text(size: object) -> str | None:
    """Returns the formula of a size, or None for an object of another kind."""
    if size is None:
        return "?"
    if isinstance(size, Dim | str):
        return str(size)
    return str(operator.index(size)) if hasattr(size, "__index__") else None


def _compute(form: str, *sizes: object) -> Size:
    texts = [_text(size) for size in sizes]
    if None in texts:
        raise TypeError(f"a size is an int, a Dim, a formula or None: {sizes!r}")
    return None if "?" in texts else _core.simplify(form.format(*texts))


class Dim:
    """A size that is a formula in names, such as `(height + 31)//32`.

    In a shape, a size that is a number is an `int`, and one that is unknown is `None`. Arithmetic with those, and
    with formulas as text, gives one of the three. A Dim is immutable, and belongs to no model.
    """

    __slots__ = ("_text",)
    _text: str

    def __init__(self, formula: str) -> None:
        """Reads a name, or a Python integer expression over `+ - * // % min max`."""
        self._text = str(_text(_core.simplify(formula)))

    @classmethod
    def _from_text(cls, text: str) -> Dim:
        dim = object.__new__(cls)
        dim._text = text
        return dim

    @property
    def names(self) -> tuple[str, ...]:
        """The names in the formula, in alphabetical order."""
        return _core.names(self)

    def evaluate(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> int:
        """Returns the number that this is at the given sizes. Raises UsageError if a name has none."""
        return _core.evaluate(self, {**(sizes or {}), **named})

    def substitute(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> Size:
        """Returns this size with some of its names replaced by numbers."""
        return _core.substitute(self, {**(sizes or {}), **named})

    def __repr__(self) -> str:
        return self._text

    def __hash__(self) -> int:
        # One formula can be written in several orders, but has the same names in each.
        return hash(" ".join(self.names) or self.substitute())

    def __add__(self, other: Size | str) -> Size:
        return _compute("({}) + ({})", self, other)

    def __radd__(self, other: Size | str) -> Size:
        return _compute("({}) + ({})", other, self)

    def __sub__(self, other: Size | str) -> Size:
        return _compute("({}) - ({})", self, other)

    def __rsub__(self, other: Size | str) -> Size:
        return _compute("({}) - ({})", other, self)

    def __mul__(self, other: Size | str) -> Size:
        return _compute("({})*({})", self, other)

    def __rmul__(self, other: Size | str) -> Size:
        return _compute("({})*({})", other, self)

    def __floordiv__(self, other: Size | str) -> Size:
        return _compute("({})//({})", self, other)

    def __rfloordiv__(self, other: Size | str) -> Size:
        return _compute("({})//({})", other, self)

    def __mod__(self, other: Size | str) -> Size:
        return _compute("({}) % ({})", self, other)

    def __rmod__(self, other: Size) -> Size:
        return _compute("({}) % ({})", other, self)

    def __neg__(self) -> Size:
        return _compute("-({})", self)

    def _compare(self, relation: str, other: object) -> Condition:
        text = _text(other)
        if text is None:
            return NotImplemented
        condition = Condition(f"{self} {relation} {text}")
        if relation in ("==", "!="):
            condition._truth = self._is_same(text) == (relation == "==")
        return condition

    def _is_same(self, formula: str) -> bool:
        try:
            difference = _compute("({}) - ({})", self, formula)
        except UsageError:
            return False
        return isinstance(difference, int) and difference == 0

    def __eq__(self, other: object) -> Condition:  # type: ignore[override]
        return self._compare("==", other)

    def __ne__(self, other: object) -> Condition:  # type: ignore[override]
        return self._compare("!=", other)

    def __lt__(self, other: Size | str) -> Condition:
        return self._compare("<", other)

    def __le__(self, other: Size | str) -> Condition:
        return self._compare("<=", other)

    def __gt__(self, other: Size | str) -> Condition:
        return self._compare(">", other)

    def __ge__(self, other: Size | str) -> Condition:
        return self._compare(">=", other)


Size: TypeAlias = int | Dim | None
Shape: TypeAlias = tuple[Size, ...]


def minimum(one: Size | str, other: Size | str) -> Size:
    """Returns the lesser of two sizes, as a formula if that depends on their names."""
    return _compute("min({}, {})", one, other)


def maximum(one: Size | str, other: Size | str) -> Size:
    """Returns the greater of two sizes, as a formula if that depends on their names."""
    return _compute("max({}, {})", one, other)


def condition_text(condition: Condition | bool) -> str:
    """Comparing two sizes that are numbers gives a bool, so one is taken wherever a Condition is."""
    return str(condition) if isinstance(condition, Condition) else "0 == 0" if condition else "0 == 1"


class Condition:
    """A statement about sizes, such as `height % 16 == 0`. Comparing a Dim gives one; `|` and `&` join them.

    As a bool, `a == b` is whether the two are the same formula, and `a != b` whether they are not. Any other condition
    is true or false if it is so at all sizes, and raises TypeError if it depends on them.
    """

    __slots__ = ("_text", "_truth")

    def __init__(self, text: str) -> None:
        self._text = text
        self._truth: bool | None = None

    def holds(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> bool | None:
        """Returns whether it holds at the given sizes, or None if that depends on other names."""
        return _core.decide(self._text, {**(sizes or {}), **named})

    def __bool__(self) -> bool:
        truth = self.holds() if self._truth is None else self._truth
        if truth is None:
            raise TypeError(f"whether {self} depends on the sizes; use holds(), or in a rule require() or proves()")
        return truth

    def __repr__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return self._text == str(other) if isinstance(other, Condition | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __or__(self, other: Condition | bool) -> Condition:
        return Condition(f"{self} or {condition_text(other)}")

    def __and__(self, other: Condition | bool) -> Condition:
        return Condition(f"({self}) and ({condition_text(other)})")

    __ror__ = __or__
    __rand__ = __and__
