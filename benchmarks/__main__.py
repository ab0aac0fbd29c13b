"""Times every command through every interface, beside the peers, and prints Markdown tables."""

from __future__ import annotations

import argparse
import fnmatch
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import trueshape

from .measure import Cost, of_process, of_worker
from .models import RECIPES, write_model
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


def _peers(subject: Subject) -> Iterator[tuple[str, Cost | None]]:
    yield "cp", of_process(["cp", str(subject.path), str(subject.output)])
    for peer in ("onnx", "onnx, path"):
        yield peer, of_worker(python_command(peer, "infer -o", subject))
    if subject.nodes <= _MOST_NODES_FOR_PYTHON and subject.path.stat().st_size <= _MOST_BYTES_FOR_PYTHON:
        for peer in ("symbolic_shape_infer", "onnx-shape-inference"):
            yield peer, of_worker(python_command(peer, "infer -o", subject))
        data = subject.path.with_suffix(".data")
        if not data.exists() or data.stat().st_size <= _MOST_BYTES_FOR_PYTHON:
            slim = ["onnxslim", str(subject.path), str(subject.output), "--input-shapes", *subject.input_shapes]
            yield "onnxslim", of_process(slim)


def _print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join("failed" if cell is None else str(cell) for cell in cells), "|", flush=True)


def _print_tables(options: argparse.Namespace, subject: Subject) -> None:
    pin = program_command(options.program, "fix --fold", subject)
    subprocess.run([*pin[:-1], str(subject.static)], capture_output=True, check=False)
    print(f"\n### {subject.name}\n\n{subject.nodes:,} nodes, {subject.path.stat().st_size:,} bytes.\n")
    _print_row(["Work", *options.interfaces])
    _print_row(["---"] * (len(options.interfaces) + 1))
    for work in WORK:
        _print_row([f"`{work}`", *(_ours(options, interface, work, subject) for interface in options.interfaces)])
    names, costs = zip(*_peers(subject), strict=True)
    print()
    for row in (names, ["---"] * len(names), costs):
        _print_row(row)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("exports", nargs="*", type=Path, help="models of your own; their external data may be absent")
    parser.add_argument("--only", default="*", metavar="GLOB", help=f"among {[recipe.name for recipe in RECIPES]}")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--program", default="trueshape")
    parser.add_argument("--worker", default="build/trueshape_benchmark")
    options = parser.parse_args()

    print(f"Median milliseconds, and in brackets the process's peak megabytes. /bin/true: {of_process(['/bin/true'])}")
    with tempfile.TemporaryDirectory() as folder:
        for subject in _subjects(options, Path(folder)):
            _print_tables(options, subject)
            for file in Path(folder).iterdir():
                file.unlink()


if __name__ == "__main__":
    main()
