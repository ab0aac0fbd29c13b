"""Evaluates the formulas and conditions that trueshape prints, without running them as code."""

from __future__ import annotations

import ast
import functools
import operator
from collections.abc import Callable, Mapping

_OPERATORS: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class FormulaError(ValueError):
    """The text is not in the formula language."""


@functools.lru_cache(maxsize=4096)
def _parse(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise FormulaError(f"not a formula: {text!r}") from error


def _value(node: ast.expr, sizes: Mapping[str, int]) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id=name):
            return sizes[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, sizes)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, sizes), _value(right, sizes))
        case ast.BoolOp(op=connective, values=operands):
            return (all if isinstance(connective, ast.And) else any)(_value(operand, sizes) for operand in operands)
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _, *_] as operands, keywords=[]):
            return (min if name == "min" else max)(_value(operand, sizes) for operand in operands)
    raise FormulaError(f"not a formula: {ast.unparse(node)!r}")


def evaluate(formula: str, sizes: Mapping[str, int]) -> int:
    """Returns the value of a formula, or the truth of a condition.

    Raises FormulaError for any other text, KeyError for a name without a size, and ZeroDivisionError.
    """
    return _value(_parse(formula), sizes)
