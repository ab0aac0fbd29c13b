"""Tables for notebooks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

_MOST_ROWS = 200


def html_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Returns a table in which every cell is plain text, whatever a model's names hold."""
    from html import escape  # Only notebooks pay for the import.

    def cell(tag: str, value: object) -> str:
        text = str(value).encode(errors="backslashreplace").decode()
        return f'<{tag} style="text-align: left">{escape(text)}</{tag}>'

    shown = list(rows)
    if len(shown) > _MOST_ROWS:
        shown[_MOST_ROWS // 2 : -_MOST_ROWS // 2] = [[f"... {len(shown) - _MOST_ROWS} more"]]
    lines = ["".join(cell("th", heading) for heading in headings)] if shown else []
    lines += ["".join(cell("td", value) for value in row) for row in shown]
    return f"<table>{cell('caption', caption)}{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
