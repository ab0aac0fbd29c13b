"""The work that is timed, and the command that does it through each interface."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path

WORK = ("infer", "infer -o", "check", "explain", "fix", "fix --fold", "fix --remove-batch", "fix --dynamic-batch")
INTERFACES = ("program", "C++", "path", "bytes", "ModelProto")


@dataclass(frozen=True)
class Subject:
    """A model, with what the commands need to know of it."""

    name: str
    path: Path
    nodes: int
    tensor: str  # To explain.
    pins: tuple[str, ...]  # Like `batch=2`.
    input_shapes: tuple[str, ...]  # The same pins, like `x:2,3`.

    @property
    def output(self) -> Path:
        """Beside the model, so that external data is not copied."""
        return self.path.with_suffix(".out.onnx")

    @property
    def static(self) -> Path:
        """The model pinned and folded, which is what --dynamic-batch is for."""
        return self.path.with_suffix(".static.onnx")

    def source(self, work: str) -> Path:
        return self.static if work == "fix --dynamic-batch" else self.path

    def pins_for(self, work: str) -> tuple[str, ...]:
        return self.pins if work == "fix --fold" else ()


def program_command(program: str, work: str, subject: Subject) -> list[str]:
    verb, *flags = work.removesuffix(" -o").split()
    command = [program, verb, str(subject.source(work)), *flags, *(f"--dim={pin}" for pin in subject.pins_for(work))]
    if verb == "explain":
        return [*command, subject.tensor]
    return command if work in ("infer", "check") else [*command, "-o", str(subject.output)]


def worker_arguments(work: str, subject: Subject) -> list[str]:
    """For the C++ and the Python worker, each of which prints the median seconds of its calls."""
    return [work, str(subject.source(work)), str(subject.output), subject.tensor, *subject.pins_for(work)]


def python_command(interface: str, work: str, subject: Subject) -> list[str]:
    return [sys.executable, "-m", "benchmarks.worker", interface, *worker_arguments(work, subject)]
