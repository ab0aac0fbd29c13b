"""Compares a model whose batch was rewritten with the original, sample by sample."""

import json
import re
import subprocess

import numpy as np

from trueshape import verify


def batch_axes(program, path, options=()):
    """Returns the axis of the batch for each input that has one, and the batch's size if it is a number."""
    command = [program, "infer", path, "--json", *options]
    report = json.loads(subprocess.run(command, capture_output=True, text=True, timeout=60, check=False).stdout)
    axes = {value["name"]: value["batch"]["axis"] or 0 for value in report["inputs"] if "batch" in value}
    size = (report["batch"] or {}).get("size")
    return axes, size if isinstance(size, int) else None


def _variant(array, number):
    """Returns another valid input: indices stay in range."""
    return np.asarray(array * (1 + number)) if array.dtype.kind == "f" else np.roll(array, number)


def _joined(parts, whole):
    """Joins the results of single samples in the way that gives `whole`, or at least its shape."""
    if not isinstance(whole, np.ndarray):
        return parts[0]
    rank = parts[0].ndim
    ways = [np.stack(parts, axis) for axis in range(rank + 1)] + [np.concatenate(parts, axis) for axis in range(rank)]
    fitting = [way for way in [*ways, parts[0]] if way.shape == whole.shape] or parts
    return next((way for way in fitting if not verify.compare_results({"": whole}, {"": way})), fitting[0])


def compare_removed(original, fixed, inputs, axes, size):
    """Returns the differences on `inputs`, which are for `fixed`; None where the original fails."""
    samples = [{k: _variant(v, number) if k in axes else v for k, v in inputs.items()} for number in range(size or 1)]
    stacked = {name: np.stack([sample[name] for sample in samples], axis) for name, axis in axes.items()}
    try:
        expected = verify.Session(original, optimize=False).run(inputs | stacked)
    except verify.RunError:
        return None
    session = verify.Session(fixed, optimize=False)
    results = [session.run(sample) for sample in samples]
    actual = {name: _joined([result[name] for result in results], whole) for name, whole in expected.items()}
    # A loop with no trips takes the other sizes of what it stacks from the annotations.
    expected = {name: whole for name, whole in expected.items() if np.size(whole) or np.size(actual[name])}
    return verify.compare_results(expected, actual)


def _axes_with_batch(values):
    return {
        value.name: axis
        for value in values
        for axis, dim in enumerate(value.type.tensor_type.shape.dim)
        if re.search(r"\bbatch\b", dim.dim_param)
    }


def _sample_by_sample(session, graph, inputs, size):
    axes, output_axes = _axes_with_batch(graph.input), _axes_with_batch(graph.output)
    count = next(inputs[name].shape[axis] for name, axis in axes.items())
    results = []
    for sample in range(count):
        slots = (np.arange(size) + sample - sample % size) % count
        results.append(session.run(inputs | {name: inputs[name].take(slots, axis) for name, axis in axes.items()}))
    return results[0] | {
        name: np.concatenate([np.split(result[name], size, axis)[i % size] for i, result in enumerate(results)], axis)
        for name, axis in output_axes.items()
    }


def compare_dynamic(original, fixed, inputs, size):
    """Returns the differences on `inputs`, which are for `fixed`; None where the original fails.

    Each sample goes through the original in another slot of its batch, beside other samples. An original
    with no `size` takes all at once.
    """
    try:
        session = verify.Session(original, optimize=False)
        expected = _sample_by_sample(session, fixed.graph, inputs, size) if size else session.run(inputs)
    except verify.RunError:
        return None
    return verify.compare_results(expected, verify.Session(fixed, optimize=False).run(inputs))
