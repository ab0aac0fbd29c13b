"""From bytes to annotated bytes on many models, each call right after the peer's, as in a pipeline of tools."""

from __future__ import annotations

import logging
import signal
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import onnx

import trueshape

from .tables import print_table
from .worker import ANNOTATORS

_MOST_LAPS = 9
_SECONDS_FOR_LAPS = 0.5
_SECONDS_FOR_PEER = 20


class _TooSlow(BaseException):
    """No Exception, since the peers catch those."""


def _give_up(*_: object) -> NoReturn:
    raise _TooSlow


def _seconds(annotate: Callable[[bytes], object], data: bytes) -> float:
    start = time.perf_counter()
    annotate(data)
    return time.perf_counter() - start


def _speed_up(peer: Callable[[bytes], object], data: bytes) -> float | None:
    """None where the peer fails or takes too long."""
    laps: list[tuple[float, float]] = []
    while len(laps) < _MOST_LAPS and sum(theirs for theirs, _ in laps) < _SECONDS_FOR_LAPS:
        signal.alarm(_SECONDS_FOR_PEER)
        try:
            theirs = _seconds(peer, data)
        except (Exception, _TooSlow):
            return None
        finally:
            signal.alarm(0)
        laps.append((theirs, _seconds(trueshape.infer_shapes, data)))
    return statistics.median(theirs for theirs, _ in laps) / statistics.median(ours for _, ours in laps)


def _without_annotations(path: Path) -> bytes:
    model = onnx.load(path, load_external_data=False)
    model.graph.ClearField("value_info")
    for output in model.graph.output:
        if output.type.HasField("tensor_type"):
            output.type.tensor_type.ClearField("shape")
    return model.SerializeToString()


def compare(paths: Sequence[Path]) -> None:
    """Call it in a folder that is thrown away: symbolic_shape_infer leaves files there."""
    signal.signal(signal.SIGALRM, _give_up)
    logging.disable()  # The peers warn of each shape that they miss.
    rows = []
    for name, make_peer in ANNOTATORS.items():
        peer = make_peer()
        ratios = {}
        for path in paths:
            data = _without_annotations(path)
            trueshape.infer_shapes(data)
            if (ratio := _speed_up(peer, data)) is not None:
                ratios[path.stem] = ratio
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            mean = statistics.geometric_mean(ratios.values())
            rows.append([name, f"{len(ratios)} of {len(paths)}", f"{mean:,.1f}x", f"{ratios[worst]:,.1f}x, {worst}"])
    print_table(["Peer", "Models that it finishes", "Speed-up, geometric mean", "Least"], rows)
