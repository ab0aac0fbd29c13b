"""Holds what the program says of one sample against the runtime."""

import itertools
import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import onnx

from trueshape import verify
from trueshape.verify.graphs import bodies_in

from .batch_oracle import batch_axes, compare_dynamic, compare_removed

DEFAULT_CHECKS = ("shapes", "verdict", "requirements")
CHECKS = (*DEFAULT_CHECKS, "results", "pinned", "fix", "fold", "unbatch", "rebatch")
_MAY_NOT_LOAD = "a runtime may not load"
_NO_TRIP = "if the Loop makes no trip"


@dataclass
class Outcome:
    """`fault` is the name of the check that failed; `runs` and `compared` tell how much was put to the test."""

    runs: int = 0
    compared: int = 0
    rewritten: int = 0
    fault: str | None = None
    message: str = ""
    sizes: dict[str, int] = field(default_factory=dict)


class Fault(Exception):
    """Its arguments are the name of the check, a message, and the sizes that show it."""


def _successful_runs(model, sizes):
    try:
        return [run for run in verify.compare_shapes(model, sizes) if not run.error]
    except verify.RunError:
        return []


def _complaint(path):
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return str(error)
    return None


def _has_loop(model):
    return any(owner and owner.op_type == "Loop" for _, owner in bodies_in(model))


def _unless_both_empty(expected, actual):
    def is_empty(value):
        return isinstance(value, np.ndarray) and not value.size

    return {name: value for name, value in expected.items() if not (is_empty(value) and is_empty(actual[name]))}


def _without_annotations(model):
    """Annotations hold only under the assumptions, but the nodes must be right at every size."""
    for graph, _ in bodies_in(model):
        del graph.value_info[:]
        for value in graph.output if isinstance(graph, onnx.GraphProto) else ():
            if value.type.HasField("tensor_type"):
                value.type.tensor_type.ClearField("shape")
    return model


class Trial:
    def __init__(self, program, sample, folder):
        self.program, self.sample, self.folder = program, sample, folder
        self.outcome = Outcome()
        onnx.save(sample.model, folder / "model.onnx")

    def run_program(self, command, *options):
        return self.run_plain(command, "model.onnx", *options, *self.sample.options)

    def run_plain(self, command, *words):
        arguments = [self.program, command, *words]
        try:
            process = subprocess.run(
                arguments, cwd=self.folder, capture_output=True, text=True, timeout=10, check=False
            )
        except subprocess.TimeoutExpired:
            raise Fault("crash", f"{command} does not end", {}) from None
        if process.returncode not in (0, 1):
            raise Fault("crash", f"{command} exits with {process.returncode}: {process.stderr}", {})
        return process

    def check_written(self, check, sizes, command, *options):
        """Compares the shapes of the model that a command writes. Returns the sizes at which that model runs."""
        process = self.run_program(command, "-o", "out.onnx", *options)
        written = onnx.load(self.folder / "out.onnx") if process.returncode == 0 else self.sample.model
        runs = _successful_runs(written, sizes)
        # Pinned sizes let the runtime see, as it loads, what the spec forbids and it would have run.
        was_warned = "--dim" in options and _MAY_NOT_LOAD in process.stderr
        if not runs and not was_warned and (lost := _successful_runs(self.sample.model, sizes)):
            raise Fault("damage", f"the model that {command} writes no longer runs", lost[0].sizes)
        for run in runs:
            self.outcome.runs += 1
            self.outcome.compared += run.compared
            if process.returncode:
                raise Fault("refusal", f"{command} refuses a model that runs: {process.stderr}", run.sizes)
            if run.mismatches and check:
                raise Fault(check, str(run.mismatches[0]), run.sizes)
        return [run.sizes for run in runs]

    def check_report(self, checks, running):
        report = json.loads(self.run_program("check", "--json").stdout)
        if "verdict" in checks and report["verdict"] != "ok":  # The model declares nothing that could be stale.
            raise Fault("verdict", f"{report['verdict']}, but the model runs: {report['diagnostics']}", running[0])
        for requirement in report["requirements"] if "requirements" in checks else ():
            for sizes in running:
                try:
                    holds = verify.evaluate(requirement["condition"], sizes)
                except (KeyError, ZeroDivisionError, verify.FormulaError):
                    holds = False
                if not holds:
                    raise Fault("requirements", f"the model runs without {requirement}", sizes)

    def pins(self, sizes):
        return [word for name in verify.dim_names(self.sample.model) for word in ("--dim", f"{name}={sizes[name]}")]

    def check_results(self, check, sizes, *, optimize, annotated=True):
        """Compares what the last written model computes with what the original does."""
        inputs = verify.make_inputs(self.sample.model, sizes)
        try:
            expected = verify.Session(self.sample.model, optimize=False).run(inputs)
        except verify.RunError:
            return

        merges = optimize and _has_loop(self.sample.model)

        def differences(model):
            try:
                actual = verify.Session(model, optimize=optimize).run(inputs)
            except verify.RunError as error:
                return [f"the written model fails: {error}"]
            # The optimizer merges equal nodes, and so learns the shape of what a loop stacks in no trips from a twin.
            return verify.compare_results(_unless_both_empty(expected, actual) if merges else expected, actual)

        written = onnx.load(self.folder / "out.onnx")
        # The optimizer has faults of its own, which show in the original too.
        found = differences(written if annotated else _without_annotations(written))
        if found and not differences(self.sample.model):
            raise Fault(check, found[0], sizes)

    def check_batch(self, check, sizes, flag):
        """Rewrites the batch of the model, of a static copy at `sizes`, and of one with a batch of 1."""
        first = self.sample.model.graph.input[0].type.tensor_type.shape.dim[0].dim_param
        for pins in [], self.pins(sizes), ["--dim", f"{first}=1"] * bool(first):
            if (start := self.run_program("fix", "-o", "start.onnx", *pins)).returncode:
                continue
            # Many random graphs mix their samples, and are rightly refused.
            process = self.run_plain("fix", "start.onnx", flag, "-o", "out.onnx")
            if "a bug in trueshape" in process.stderr:
                raise Fault(check, process.stderr, sizes)
            # The runtime's own inference follows the spec there, and may not load what rests on the runtime's sizes.
            # Past an empty input of another shape, its Concat leaves a part of the result unwritten.
            is_in_doubt = "runtimes-differ" in start.stderr or "an empty input does not match" in start.stderr
            if not process.returncode and not is_in_doubt and _NO_TRIP not in process.stdout:
                self.compare_samples(check, sizes)

    def compare_samples(self, check, sizes):
        original, fixed = (onnx.load(self.folder / name) for name in ("start.onnx", "out.onnx"))
        axes, size = batch_axes(self.program, self.folder / "start.onnx")
        sizes = {name: max(value, 1) for name, value in sizes.items()} | {"batch": 3}
        inputs = verify.make_inputs(fixed, sizes)
        try:
            if check == "rebatch":
                found = compare_dynamic(original, fixed, inputs, size)
            else:
                found = compare_removed(original, fixed, inputs, axes, size)
        except verify.RunError as error:
            found = [f"the written model fails: {error}"]
        self.outcome.rewritten += found is not None
        if found:
            raise Fault(check, found[0], sizes)

    def check_all(self, checks):
        running = self.check_written("shapes" if "shapes" in checks else None, self.sample.sizes, "infer")
        if not running:
            return
        if "results" in checks:
            for sizes, optimize in itertools.product(running, (False, True)):
                self.check_results("results", sizes, optimize=optimize)
        if "verdict" in checks or "requirements" in checks:
            self.check_report(checks, running)
        if "pinned" in checks:
            self.check_written("pinned", running[-1:], "infer", *self.pins(running[-1]))
        for check, options in ("fix", []), ("fold", ["--fold"]):
            if check in checks:
                self.check_fix(check, running, options)
        for check, flag in ("unbatch", "--remove-batch"), ("rebatch", "--dynamic-batch"):
            if check in checks and self.sample.model.graph.input:
                self.check_batch(check, running[0], flag)

    def check_fix(self, check, running, options):
        """The model must keep its results at every size, even where a dim is 0, and so must a pinned one at its own."""
        empty = [{**running[-1], name: 0} for name in verify.dim_names(self.sample.model)] if check == "fold" else []
        for sizes, more, pins in (running, empty, []), (running[-1:], [], self.pins(running[-1])):
            self.run_program("infer", "-o", "annotated.onnx", *pins)
            process = self.run_program("fix", "-o", "out.onnx", *options, *pins)
            messages = process.stderr
            if (options or pins) and process.returncode and _MAY_NOT_LOAD in messages:
                continue  # Shapes that a runtime rejects when it sees them, though it runs them, are refused.
            self.check_written(check, sizes, "fix", *options, *pins)
            if "runtimes-differ" not in messages:  # The checker follows the spec, and we follow the runtime.
                self.check_validity(check, sizes[-1])
            if (options or pins) and _NO_TRIP in process.stdout:
                continue
            for at in sizes:
                self.check_results(check, at, optimize=False)
            if not pins or all(sizes[-1].values()):  # The optimizer refuses an image that is declared to be empty.
                self.check_results(check, sizes[-1], optimize=True)
            for at in more:
                self.check_results(check, at, optimize=False, annotated=False)

    def check_validity(self, check, sizes):
        """The written model must pass ONNX's checker, unless the merely annotated original fails it too."""
        if (complaint := _complaint(self.folder / "out.onnx")) and not _complaint(self.folder / "annotated.onnx"):
            raise Fault(check, complaint, sizes)


def examine(program, sample, checks):
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(program, sample, Path(folder))
        try:
            trial.check_all(checks)
        except Fault as fault:
            trial.outcome.fault, trial.outcome.message, trial.outcome.sizes = fault.args
        return trial.outcome
