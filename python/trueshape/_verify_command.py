"""The command `trueshape verify`. It lies outside the package `verify`, so that it can tell of a missing extra."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING, Any

from ._errors import Error, ModelError, UsageError
from ._rules import Rules

if TYPE_CHECKING:
    from ._options import Options
    from .verify import Run

_DONE, _FAILED, _WRONG_USAGE = range(3)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "trueshape verify",
        description="Run a model in ONNX Runtime, and compare the real shapes with the inferred ones.",
        epilog="Example: trueshape verify model_shape_fixed.onnx --against model.onnx",
    )
    add = parser.add_argument
    add("model", help="the ONNX file")
    add("--against", metavar="ORIGINAL", help="compare the model's results with those of this one instead")
    add("--dim", action="append", default=[], metavar="NAME=N", help="give an input dim a size")
    add("-i", "--input-shapes", action="append", default=[], metavar="SPEC", help="give inputs their shapes")
    add("--input-shapes-json", default="", metavar="FILE", help="the same, from a JSON object of lists")
    add("--assume", action="append", default=[], metavar="CONDITION", help="run only at sizes that meet this")
    add("--value", action="append", default=[], metavar="INPUT=JSON", help="feed this instead of random data")
    add("--rules", action="append", default=[], metavar="FILE", help="read rules for your own operators")
    return parser


def _assignments(texts: list[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise UsageError(f"{text!r} has no '='")
    return {name: value for name, _, value in (text.rpartition("=") for text in texts)}


def _value(text: str) -> Any:
    import json

    try:
        return json.loads(f"[{text}]" if "," in text and not text.startswith("[") else text)
    except ValueError as error:
        raise UsageError(f"{text!r} is no number, flag or list of them") from error


def _options(arguments: argparse.Namespace) -> Options:
    rules = Rules()
    for path in arguments.rules:
        rules.load(path)
    return {
        "dims": _assignments(arguments.dim),
        "input_shapes": ";".join(arguments.input_shapes),
        "input_shapes_json": arguments.input_shapes_json,
        "assume": arguments.assume,
        "values": {name: _value(text) for name, text in _assignments(arguments.value).items()},
        "rules": rules,
    }


def _printable(text: object) -> str:
    """Keeps names from a model from acting on a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text).strip())


def _report(runs: list[Run], what: str) -> int:
    for run in runs:
        faults = [*run.mismatches, *run.differences]
        outcome = f"not run: {run.error}" if run.error else f"{run.compared} {what} compared, {len(faults)} wrong"
        sizes = " ".join(f"{name}={size}" for name, size in run.sizes.items())
        print(_printable(f"{sizes or 'fixed sizes'}: {outcome}"))
        for fault in faults:
            print(f"  {_printable(fault)}")
    is_wrong = any(run.mismatches or run.differences for run in runs)
    return _FAILED if is_wrong or all(run.error for run in runs) else _DONE


def _fail(message: object, status: int) -> int:
    print(f"error: {_printable(message)}", file=sys.stderr)
    return status


def main() -> int:
    """Returns the exit status: 1 if something is wrong or nothing ran, and 2 for wrong usage."""
    arguments = _parser().parse_args()
    try:
        from . import verify
    except ImportError as error:
        return _fail(f"{error}; install trueshape with its extra: pip install 'trueshape[verify]'", _WRONG_USAGE)
    try:
        if arguments.against:
            return _report(verify.verify_results(arguments.model, arguments.against, **_options(arguments)), "outputs")
        return _report(verify.verify_shapes(arguments.model, **_options(arguments)), "tensors")
    except (ModelError, verify.RunError) as error:
        return _fail(error, _FAILED)
    except (Error, OSError, ValueError) as error:
        return _fail(error, _WRONG_USAGE)
