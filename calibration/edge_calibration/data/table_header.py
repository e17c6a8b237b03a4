"""A table's header: the line that it is on, and the column that each of its cells means."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from edge_runtime.support.errors import GestureError

_WITHIN_LINES = 20
_IN_SECONDS = r"(start|end)[\W_]*(?:time)?[\W_]*(?:in[\W_]+)?(?:s|secs?|seconds)?[\W_]*"
_OTHER_WORDS = {
    "start": ("begin", "from", "onset"),
    "end": ("stop", "finish", "until", "to"),
    "fps": ("framerate",),
}


class Header(NamedTuple):
    skipped: int
    """How many lines come before it."""
    separator: str
    columns: list[str]


def find_header(lines: list[str], required: Sequence[str], optional: Sequence[str] = ()) -> Header:
    """The first line that names every `required` column. One that nearly does is refused."""
    candidates = [
        (Header(index, separator, column_names(cells)), cells)
        for index, line in enumerate(lines[:_WITHIN_LINES])
        for separator in ",;\t|"
        if len(cells := next(csv.reader([line], delimiter=separator, skipinitialspace=True))) > 1
    ]
    for header, cells in candidates:
        if set(required) <= set(header.columns):
            _check_columns(cells, (*required, *optional))
            return header
    for header, cells in candidates:
        if all(any(_resembles(name, column) for name in header.columns) for column in required):
            _check_columns(cells, required)
    raise GestureError(f"no line names the columns. Start with a line like {','.join(required)}.")


def column_names(cells: Sequence[str]) -> list[str]:
    """`Label` is `label`, and `Start (s)` and `start_time` are `start`."""
    return [re.sub(f"^{_IN_SECONDS}$", r"\1", cell.strip().casefold()) for cell in cells]


def _check_columns(cells: list[str], wanted: Sequence[str]) -> None:
    names = column_names(cells)
    for column in wanted:
        if names.count(column) > 1:
            raise GestureError(f"two columns are named {column}. Rename or delete one.")
        for cell, name in zip(cells, names, strict=True):
            if column not in names and name not in wanted and _resembles(name, column):
                unit = " and give it in seconds" if column in ("start", "end") else ""
                raise GestureError(
                    f"the column {cell.strip()!r} looks like {column}. Name it {column}{unit}, "
                    "or give it a quite different name to have it ignored."
                )


def _resembles(name: str, column: str) -> bool:
    """Whether `name` is `column` with a unit or another word, or with one slip of the keys."""
    words = re.findall(r"[^\W_]+", name)
    joined, others = "".join(words), _OTHER_WORDS.get(column, ())
    slips = [
        f"{column[:k]}.?{column[k + skipped :]}" for k in range(len(column)) for skipped in (0, 1)
    ]
    return (
        column in words
        or re.sub("(time|s|sec|seconds|ms|frame)$", "", joined) in (column, *others)
        or joined in others
        or sorted(joined) == sorted(column)
        or bool(re.fullmatch("|".join([*slips, f"{column}."]), joined))
    )
