"""The keyword arguments that every function takes, which go to the library in the command line's spelling."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from . import _core
from ._dims import Condition, Size
from ._rules import Rules, native_rules

Path: TypeAlias = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What a caller knows beyond the model. A name that the model does not have is a UsageError."""

    dims: Mapping[str, Size | str]
    """A size or another name for input dims: `{"batch": 1}`."""
    input_shapes: Mapping[str, Sequence[Size | str]] | str
    """Shapes for inputs: `{"x": [1, "seq"]}`, or text as for `--input-shapes`."""
    input_shapes_json: Path
    """The same, from a JSON file."""
    values: Mapping[str, Any]
    """Constant values for inputs: numbers, nested lists or arrays."""
    assume: Iterable[Condition | str] | Condition | str
    """Conditions on input dims, such as `"batch >= 0"`."""
    policy: Literal["permissive", "refine", "strict", "override"]
    """What to do with the shapes that the model declares."""
    freeze_defaults: bool
    """Take an initializer that is also an input as a constant."""
    rules: Rules | Path
    """Rules for your own operators, or the path of a file of them."""


def _value_text(value: Any) -> str:
    import json  # Few calls give values.

    return json.dumps(value, default=lambda array: array.tolist())


def _shape_texts(shapes: Mapping[str, Sequence[Size | str]] | str) -> list[str]:
    if isinstance(shapes, str):
        return [shapes]
    return [f"{name}:[{','.join(map(str, shape))}]" for name, shape in shapes.items()]


def request_for(source: bytes | str, options: Options) -> _core.Request:
    """Reads a model from its bytes or its path, and the options for it."""
    for unknown in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {unknown!r}; the options are {', '.join(Options.__annotations__)}")
    assume = options.get("assume", ())
    texts = {
        "dims": [f"{name}={size}" for name, size in (options.get("dims") or {}).items()],
        "input_shapes": _shape_texts(options.get("input_shapes") or {}),
        "input_shapes_json": os.fspath(options.get("input_shapes_json") or ""),
        "values": [f"{name}={_value_text(value)}" for name, value in (options.get("values") or {}).items()],
        "assume": [str(each) for each in ([assume] if isinstance(assume, Condition | str) else assume)],
        "policy": options.get("policy", "permissive"),
        "freeze_defaults": bool(options.get("freeze_defaults")),
    }
    return _core.Request(source, texts, native_rules(options.get("rules")))
