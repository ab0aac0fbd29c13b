"""Holds what the program says in a file test against ONNX Runtime."""

import argparse
import ast
import contextlib
import itertools
import math
import re

import onnx
from differential.batch_oracle import batch_axes, compare_dynamic, compare_removed

from trueshape import verify

# Each row is dealt out to the dims in turn: equal and distinct sizes, odd ones, and ones with many divisors.
_SIZES = [(1,), (2,), (3, 5, 7, 2), (7, 1, 4), (1, 6, 1, 3), (8, 12, 4, 6), (13, 10, 9), (12,), (16,), (33, 20), (64,)]
_MOST_ELEMENTS = 1 << 18
_MODEL_OPTIONS = ("--dim", "--input-shapes", "--input-shapes-json", "--assume", "--value", "--rules", "--policy")


def model_options(arguments):
    """Returns the (option, text) pairs of a command line that bear on the inferred shapes."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for option in _MODEL_OPTIONS:
        parser.add_argument(option, *["-i"] * (option == "--input-shapes"), dest=option, action="extend", nargs="+")
    found = vars(parser.parse_known_args(arguments)[0])
    return tuple((option, text) for option, texts in found.items() for text in texts or ())


def _literal(text, sizes):
    """Reads a number, a flag, a formula, or nested lists of them."""

    def value(node):
        if isinstance(node, ast.List | ast.Tuple):
            return [value(item) for item in node.elts]
        with contextlib.suppress(ValueError):
            return ast.literal_eval(node)
        return verify.evaluate(ast.unparse(node), {"true": 1, "false": 0, **sizes})

    return value(ast.parse(text.strip(), mode="eval").body)


def _sizes_to_try(model, assumptions):
    names = verify.dim_names(model)
    tries = [dict(zip(names, itertools.cycle(row))) for row in _SIZES]
    may_be_empty = [name for name in names if any(re.fullmatch(rf"{name} *>= *0", text) for text in assumptions)]
    tries += [{**sizes, name: 0} for name in may_be_empty for sizes in tries[1:3]]
    return [
        sizes
        for sizes in tries
        if math.prod(filter(None, sizes.values())) <= _MOST_ELEMENTS
        and all(verify.evaluate(text, sizes) for text in assumptions)
    ]


def _plan(case, model, options):
    """Returns the sizes of each run, the case's own first, and the inputs that are given for it."""
    demanded = [
        dict.fromkeys(verify.dim_names(model), 2) | {name: int(n) for name, n in re.findall(r"(\w+)=(\d+)", line)}
        for line in case.directive("sizes")
    ]
    sizes = demanded + _sizes_to_try(model, [text for option, text in options if option == "--assume"])
    given = [text.partition("=") for text in case.directive("feed") + [t for o, t in options if o == "--value"]]
    return sizes, [{name.strip(): _literal(text, at) for name, _, text in given} for at in sizes]


def check_shapes(case, path, options):
    """Asserts that the model runs, and that each shape it states is true. Returns the inputs on which it ran."""
    model = onnx.load(path, load_external_data=False)
    sizes, values = _plan(case, model, options)
    runs = verify.compare_shapes(model, sizes, values, path.parent)
    false = [f"at {run.sizes}: {mismatch}" for run in runs for mismatch in run.mismatches]
    assert not false, "\n".join(["false shapes:", *false[:10]])
    for run in runs[: len(case.directive("sizes"))]:
        assert not run.error, f"the model does not run at {run.sizes}: {run.error}"
    assert not all(run.error for run in runs), (
        f"the model runs at no size tried; add `# sizes:`, `# feed:` or `# no-runtime:`. {runs[-1].error}"
    )
    verify.Session(model, optimize=True, data_folder=path.parent)  # It must load with its annotations too.
    return [verify.make_inputs(model, run.sizes, values[i], i) for i, run in enumerate(runs) if not run.error]


def check_results(original_path, fixed_path, runs):
    """Asserts that the fixed model computes what the original does, wherever that accepts the same inputs."""
    fixed = verify.Session(onnx.load(fixed_path), optimize=True)
    for inputs in runs:
        actual = fixed.run(inputs)
        try:
            expected = verify.Session(onnx.load(original_path), optimize=False).run(inputs)
        except verify.RunError:
            continue
        assert not verify.compare_results(expected, actual)


def check_batch_results(program, original_path, fixed_path, runs, arguments):
    """Asserts that the fixed model gives, for each sample, what the original does."""
    choices = [f"--batch={text}" for option, text in itertools.pairwise(arguments) if option == "--batch"]
    axes, size = batch_axes(program, original_path, choices)
    original, fixed = onnx.load(original_path), onnx.load(fixed_path)
    found = [
        compare_dynamic(original, fixed, inputs, size)
        if "--dynamic-batch" in arguments
        else compare_removed(original, fixed, inputs, axes, size)
        for inputs in runs
    ]
    assert [] in found, "the original runs on no input that was tried"
    assert not any(found)
