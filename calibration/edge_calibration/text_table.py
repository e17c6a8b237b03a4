"""Tables for a terminal."""

import unicodedata
from collections.abc import Sequence


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Aligned columns: the first `text_columns` to the left, and the figures to the right."""
    widths = [max(map(_width, column)) for column in zip(header, *rows, strict=True)]

    def aligned(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return cell + padding if column < text_columns else padding + cell

    lines = ("  ".join(aligned(*pair) for pair in enumerate(row)) for row in (header, *rows))
    return "\n".join(line.rstrip() for line in lines)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
