"""Tables and lists for a terminal."""

from collections.abc import Sequence

from tabulate import tabulate


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """The first `text_columns` align left and the rest right. No cell is read as a number."""
    alignment = ["left"] * text_columns + ["right"] * (len(header) - text_columns)
    return tabulate(rows, header, "plain", disable_numparse=True, colalign=alignment)


def first_few(items: list[str], most: int = 12) -> list[str]:
    """A list that is cut to fit a screen."""
    return items if len(items) <= most else [*items[:most], f"and {len(items) - most} more"]
