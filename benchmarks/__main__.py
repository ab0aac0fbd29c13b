"""Times every command through every interface, beside the peers, and prints Markdown tables."""

from __future__ import annotations

import argparse
import fnmatch
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import trueshape

from .measure import Cost, of_process, of_worker, of_writers
from .models import RECIPES, write_model
from .ratios import Timings, ratios_of
from .side_by_side import compare
from .tables import print_table
from .tasks import INTERFACES, WORK, Subject, program_command, python_command, worker_arguments

# The peers that are written in Python take minutes on more.
_MOST_NODES_FOR_PYTHON = 3000
_MOST_BYTES_FOR_PYTHON = 100e6


def _subject(name: str, path: Path) -> Subject:
    inference = trueshape.infer(path)
    sizes = inference.sample_sizes()[0]
    pinned = trueshape.infer(path, dims=sizes)
    shapes = [f"{value.name}:{','.join(map(str, pinned.shapes[value.name] or ()))}" for value in pinned.graph.inputs]
    pins = [f"{dim}={size}" for dim, size in sizes.items()]
    return Subject(name, path, len(inference.graph.nodes), inference.graph.outputs[0].name, tuple(pins), tuple(shapes))


def _subjects(options: argparse.Namespace, folder: Path) -> Iterator[Subject]:
    for number, recipe in enumerate(RECIPES):
        if fnmatch.fnmatch(recipe.name, options.only):
            write_model(recipe, path := folder / f"generated{number}.onnx")
            yield _subject(recipe.name, path)
    for export in options.exports:
        yield _subject(export.stem, Path(shutil.copy(export, folder)))


def _ours(options: argparse.Namespace, interface: str, work: str, subject: Subject) -> Cost | None:
    if interface == "program":
        return of_process(program_command(options.program, work, subject))
    if interface == "C++":
        return of_worker([options.worker, *worker_arguments(work, subject)])
    return of_worker(python_command(interface, work, subject))


def _peers(options: argparse.Namespace, subject: Subject) -> Iterator[tuple[str, Cost | None]]:
    writers = [["cp", str(subject.path), str(subject.output)], program_command(options.program, "infer -o", subject)]
    yield from zip(("cp", "infer -o beside cp"), of_writers(writers, subject.output), strict=True)
    for peer in ("onnx", "onnx, path"):
        yield peer, of_worker(python_command(peer, "infer -o", subject))
    if subject.nodes <= _MOST_NODES_FOR_PYTHON and subject.path.stat().st_size <= _MOST_BYTES_FOR_PYTHON:
        for peer in ("symbolic_shape_infer", "onnx-shape-inference"):
            yield peer, of_worker(python_command(peer, "infer -o", subject))
        data = subject.path.with_suffix(".data")
        if not data.exists() or data.stat().st_size <= _MOST_BYTES_FOR_PYTHON:
            slim = ["onnxslim", str(subject.path), str(subject.output), "--input-shapes", *subject.input_shapes]
            yield "onnxslim", of_process(slim)


def _time(options: argparse.Namespace, subject: Subject) -> Timings:
    pin = program_command(options.program, "fix --fold", subject)
    subprocess.run([*pin[:-1], str(subject.static)], capture_output=True, check=False)
    ours = {(each, work): _ours(options, each, work, subject) for work in WORK for each in options.interfaces}
    return Timings(subject, subject.path.stat().st_size, ours, dict(_peers(options, subject)))


def _print(timings: Timings, interfaces: list[str], idle: Cost | None) -> None:
    print(f"\n### {timings.subject.name}\n\n{timings.subject.nodes:,} nodes, {timings.size:,} bytes.")
    rows = ([f"`{work}`", *(timings.ours[each, work] for each in interfaces)] for work in WORK)
    print_table(["Work", *interfaces], rows)
    print_table(list(timings.peers), [timings.peers.values()])
    print_table(["Ratio", "Measured"], (row for row in ratios_of(timings, idle) if row[1]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("exports", nargs="*", type=Path, help="models of your own; their external data may be absent")
    parser.add_argument("--only", default="*", metavar="GLOB", help=f"among {[recipe.name for recipe in RECIPES]}")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--side-by-side", action="store_true", help="only compare `infer_shapes` on your own models")
    parser.add_argument("--program", default="trueshape")
    parser.add_argument("--worker", default="build/trueshape_benchmark")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        if options.side_by_side:
            exports = [export.resolve() for export in options.exports]
            os.chdir(folder)
            compare(exports)
            return
        idle = of_process(["/bin/true"])
        print(f"Median milliseconds, and in brackets the process's peak megabytes. /bin/true: {idle}")
        for subject in _subjects(options, Path(folder)):
            _print(_time(options, subject), options.interfaces, idle)
            for file in Path(folder).iterdir():
                file.unlink()


if __name__ == "__main__":
    main()
