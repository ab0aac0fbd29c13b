"""The figures of one run that say most, each as a ratio to something that was timed beside it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .measure import Cost
from .tasks import Subject

_LEAST_FOR_COPYING = 10e6  # bytes
_LEAST_FOR_SCALING = 100_000  # nodes
_MOST_FOR_STARTING = 100  # nodes


@dataclass(frozen=True)
class Timings:
    subject: Subject
    size: int
    ours: Mapping[tuple[str, str], Cost | None]  # By interface and work.
    peers: Mapping[str, Cost | None]


def _ratio(first: Cost | None, second: Cost | None) -> str | None:
    if first is None or second is None:
        return None
    ratio = first.seconds / second.seconds
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"


def ratios_of(timings: Timings, idle: Cost | None) -> Iterator[tuple[str, str | None]]:
    """`idle` is the cost of a process that does nothing."""
    ours, peers, nodes = timings.ours, timings.peers, timings.subject.nodes
    for work in ("check", "explain"):
        yield f"`{work}` / `infer`, in C++", _ratio(ours.get(("C++", work)), ours.get(("C++", "infer")))
    yield "onnx / `infer_shapes`", _ratio(peers.get("onnx"), ours.get(("bytes", "infer -o")))
    yield "onnxslim / `fix --fold`", _ratio(peers.get("onnxslim"), ours.get(("program", "fix --fold")))
    program = ours.get(("program", "infer"))
    if timings.size >= _LEAST_FOR_COPYING and nodes < _LEAST_FOR_SCALING:
        yield "`infer_shapes_path` / `check`", _ratio(peers.get("onnx, path"), ours.get(("program", "check")))
        yield "`infer -o` / `cp`", _ratio(peers.get("infer -o beside cp"), peers.get("cp"))
    if nodes <= _MOST_FOR_STARTING:
        yield "`infer` / `/bin/true`", _ratio(program, idle)
    if nodes >= _LEAST_FOR_SCALING and program:
        yield "`infer` for each node", f"{program.seconds / nodes * 1e9:.0f} ns, {program.peak_bytes / nodes:.0f} B"
