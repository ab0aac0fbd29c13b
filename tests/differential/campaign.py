"""Examines a range of seeds in a process of its own, since the runtime crashes on some graphs."""

import multiprocessing
import resource
import shlex
import signal
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace

import onnx

from trueshape import verify

from .checks import Outcome, examine
from .generator import STEPS, generate
from .shrinker import shrink

_SECONDS = 30
_BYTES = 4 << 30


def _examine_within_limits(program, sample, checks):
    resource.setrlimit(resource.RLIMIT_DATA, (_BYTES, _BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(_SECONDS)
    try:
        return examine(program, sample, checks)
    finally:
        signal.alarm(0)


class Campaign:
    def __init__(self, program, checks, steps=STEPS):
        self.program, self.checks, self.steps = program, checks, steps
        self.counts = Counter()
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(["onnx", "onnxruntime"])
        self._worker = ProcessPoolExecutor(1, self._context)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._worker.shutdown()

    def _examine(self, sample):
        """Returns None if the runtime crashed or hung."""
        try:
            return self._worker.submit(_examine_within_limits, self.program, sample, self.checks).result()
        except BrokenProcessPool:
            self._worker = ProcessPoolExecutor(1, self._context)
            return None

    def faults(self, seeds):
        """Yields the sample and the outcome of each seed that shows a fault."""
        for seed in seeds:
            sample = generate(seed, self.steps)
            outcome = self._examine(sample)
            self.counts.update({"graphs": 1, "runtime crashes": int(not outcome)})
            if outcome:
                self.counts.update({"graphs that ran": int(outcome.runs > 0), "shapes compared": outcome.compared})
                self.counts["batch rewrites compared"] += outcome.rewritten
                self.counts["faults"] += bool(outcome.fault)
                if outcome.fault:
                    yield sample, outcome

    def describe(self, sample, outcome):
        """Shrinks a failing sample, and returns it as a case for a file test."""

        def still_fails(model):
            return (self._examine(replace(sample, model=model)) or Outcome()).fault == outcome.fault

        sample = replace(sample, model=shrink(sample.model, still_fails))
        outcome = self._examine(sample) or outcome
        sizes = [f"{name}={outcome.sizes[name]}" for name in verify.dim_names(sample.model) if name in outcome.sizes]
        return "\n".join(
            [
                f"# case: {sample.model.graph.name}",
                *(f"# {line}" for line in f"{outcome.fault}: {outcome.message}".splitlines()),
                f"# sizes: {' '.join(sizes)}",
                onnx.printer.to_text(sample.model).strip(),
                f"# $ {shlex.join(['infer', '-v', *sample.options])}\n",
            ]
        )
