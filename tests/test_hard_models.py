"""Hard models end, within a memory limit, with a true shape or an honest unknown. docs/limits.md has the limits."""

import json
import resource

import hard_models as hard
import pytest
from commands import COMMANDS, run

from trueshape.verify.formulas import evaluate

N = 5  # The value of every input dim when a formula is checked.
OPEN = object()  # No number or formula is true, so nothing may be stated.


def thirds(count):
    size = N
    for _ in range(count):
        size += (size + 2) // 3
    return size


# The model, its size, the true shape of `y`, and whether that shape must be found.
RUNNING = [
    (hard.chain, 100_000, [N], True),
    (hard.reversed_chain, 100_000, [N], True),
    (hard.shape_chain, 100_000, [2, 3], True),
    (hard.reshapes, 50_000, [N, 3], True),
    (hard.wide_concat, 10_000, [10_000 * N], False),
    (hard.unnamed_inputs, 10_000, [10_000 * N], False),
    (hard.wide_sum, 10_000, [N], False),
    (hard.many_requirements, 10_000, [N // 2, 2], True),
    (hard.many_equalities, 10_000, [], True),
    (hard.many_branches, 10_000, [N], False),
    (hard.decided_branches, 10_000, [N], True),
    (hard.sizes_from_data, 200, OPEN, False),
    (hard.strided_convolutions, 200, [1, 1, 1], False),
    (hard.doubling_size, 100, [N * 2**100], False),
    (hard.doubling_number, 100, [3 * 2**100], False),
    (hard.doubling_shape_value, 40, OPEN, False),
    (hard.doubling_rank, 40, OPEN, False),
    (hard.growing_by_thirds, 40, [thirds(40)], False),
    (hard.huge_fill, 10**10, [10**10], True),
    (hard.huge_range, 10**10, [10**10], True),
    (hard.many_functions, 30_000, [N], True),
    (hard.nested_functions, 127, [N], True),
    (hard.nested_functions, 30_000, [N], False),
    (hard.doubling_calls, 30, [N], True),
    (hard.doubling_calls_that_differ, 30, [N + 2**30], False),
    (hard.nested_loops, 31, OPEN, False),
    (hard.long_input_dim, 100_000, [N], True),
    (hard.long_declared_dim, 100_000, [N], True),
    (hard.high_rank, 1024, [1] * 1024, True),
    (hard.high_rank, 100_000, [1] * 100_000, False),
    (hard.unknown_chain, 100_000, OPEN, False),
    (hard.unknown_operators, 30_000, OPEN, False),
]
TOO_WIDE_TO_REPORT = {
    hard.wide_concat,
    hard.wide_sum,
    hard.unnamed_inputs,
    hard.many_requirements,
    hard.many_equalities,
    hard.many_branches,
}
FAULTY = [
    (hard.cycle, 100_000, "cycle"),
    (hard.failing_nodes, 100_000, "dim-conflict"),
    (hard.undefined_inputs, 30_000, "undefined-value"),
    (hard.recursive_functions, 1, "recursive-function"),
    (hard.recursive_functions, 100, "recursive-function"),
    (hard.stale_chain, 100_000, "stale-shape"),
]


def names(rows):
    return [f"{build.__name__}-{size}" for build, size, *_ in rows]


def confine():
    resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))


def run_all(program, folder, model):
    (folder / "hard.onnx").write_bytes(model.SerializeToString())
    return {each: run(program, each, "hard.onnx", "out.onnx", cwd=folder, preexec_fn=confine) for each in COMMANDS}


def statuses(processes):
    return {command: process.returncode for command, process in processes.items()}


def stated_sizes(report):
    """The shape of `y` where every input dim is N. A size that rests on anything else is None."""
    inputs = {dim: N for tensor in report["inputs"] for dim in tensor["shape"] or []}

    def value_of(size):
        try:
            return evaluate(size, inputs) if isinstance(size, str) else size
        except KeyError:
            return None

    shape = report["outputs"][0].get("shape")
    return shape and [value_of(size) for size in shape]


@pytest.mark.parametrize(("build", "size", "truth", "is_found"), RUNNING, ids=names(RUNNING))
def test_a_hard_model_gets_a_true_shape_or_none(program, tmp_path, build, size, truth, is_found):
    processes = run_all(program, tmp_path, build(size))
    if build in TOO_WIDE_TO_REPORT:
        assert b"more than 512 terms" in processes.pop("report").stderr
    assert statuses(processes) == dict.fromkeys(processes, 0)
    stated = stated_sizes(json.loads(processes["infer --json"].stdout))
    if is_found:
        assert stated == truth
    elif truth is OPEN:
        assert stated is None or set(stated) == {None}
    elif stated is not None:
        assert all(found in (None, true) for found, true in zip(stated, truth, strict=True))


@pytest.mark.parametrize(("build", "size", "code"), FAULTY, ids=names(FAULTY))
def test_a_hard_model_with_a_fault_gets_its_cause(program, tmp_path, build, size, code):
    processes = run_all(program, tmp_path, build(size))
    assert set(statuses(processes).values()) == {0, 1}
    assert processes["check"].stdout.startswith(f"error[{code}]".encode())


def test_types_do_not_nest_without_end(program, tmp_path):
    assert statuses(run_all(program, tmp_path, hard.nested_optionals(20_000))) == dict.fromkeys(COMMANDS, 0)
