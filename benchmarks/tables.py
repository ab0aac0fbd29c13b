"""Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def _print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join("failed" if cell is None else str(cell) for cell in cells), "|", flush=True)


def print_table(headings: Sequence[object], rows: Iterable[Iterable[object]]) -> None:
    """Prints each row as soon as it is there."""
    print()
    _print_row(headings)
    _print_row(["---"] * len(headings))
    for row in rows:
        _print_row(row)
