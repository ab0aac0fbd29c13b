"""Wall time and peak memory of commands."""

from __future__ import annotations

import math
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from .worker import median_seconds

_TIMEOUT = 120
_TURNS = 7
_TOO_SLOW_TO_REPEAT = 0.5


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int  # Of the whole process.

    def __str__(self) -> str:
        milliseconds = self.seconds * 1e3
        time_text = (
            f"{milliseconds:,.0f}"
            if milliseconds >= 100
            else f"{milliseconds:.2g}"
            if milliseconds < 10
            else f"{milliseconds:.0f}"
        )
        return f"{time_text} ({self.peak_bytes / 1e6:,.0f})"


def _run(command: list[str]) -> tuple[str, int] | None:
    """GNU time starts the command, since a child of this process would inherit its peak. None if it fails."""
    watched = ["time", "--format=\n%M", "timeout", str(_TIMEOUT), *command]
    done = subprocess.run(watched, capture_output=True, text=True, errors="replace", check=False)
    return (done.stdout, int(done.stderr.split()[-1]) * 1024) if done.returncode == 0 else None


def of_worker(command: list[str]) -> Cost | None:
    """For a command that times itself."""
    result = _run(command)
    return result and Cost(float(result[0].split()[-1]), result[1])


def of_writers(commands: list[list[str]], output: Path) -> list[Cost | None]:
    """The best of several turns each, to a new file, since the cost of fresh memory varies far more than theirs."""
    best = [math.inf] * len(commands)
    for _ in range(_TURNS):
        for index, command in enumerate(commands):
            output.unlink(missing_ok=True)
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=False)
            best[index] = min(best[index], time.perf_counter() - start)
    return [result and Cost(seconds, result[1]) for seconds, result in zip(best, map(_run, commands), strict=True)]


def of_process(command: list[str]) -> Cost | None:
    """From the start of the process to its end."""
    start = time.perf_counter()
    result = _run(command)
    seconds = time.perf_counter() - start
    if result and seconds < _TOO_SLOW_TO_REPEAT:
        quiet = subprocess.DEVNULL
        seconds = median_seconds(lambda: subprocess.run(command, stdout=quiet, stderr=quiet, check=True))
    return result and Cost(seconds, result[1])
