"""CSV files as spreadsheets save them."""

import codecs
import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_runtime.errors import GestureError
from edge_runtime.files import write_whole

_HEADER_WITHIN_LINES = 20
_FORMULA = "'*[-=+@]"
"""A spreadsheet runs a cell that starts so, unless an apostrophe comes first."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    decimal_comma: bool

    def text(self, column: str) -> str:
        """The cell's text, or "" if it is blank or the column is absent."""
        return re.sub(f"^'(?={_FORMULA})", "", self.cells.get(column, ""))

    def required(self, column: str) -> str:
        if not self.text(column):
            raise self.problem(f"{column} is blank. Fill it in, or delete the row.")
        return self.text(column)

    def number(self, column: str, default: float | None = None) -> float:
        """A number that is not negative. Without a `default` the cell must be filled."""
        if default is not None and not self.text(column):
            return default
        text = self.required(column)
        if not self.decimal_comma and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise self.problem(f"the comma in {column} {text} is ambiguous. Use a decimal point.")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not 0 <= value < math.inf:
            raise self.problem(f"{column} is {text!r}. Write a number such as 1.5.")
        return value

    def problem(self, message: str) -> GestureError:
        return GestureError(f"line {self.line}: {message}")


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows below the first line that names every `required` column, without empty ones."""
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
        skipped, separator = _find_header(lines, required)
        reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
        header = _names(next(reader))
        table = [(skipped + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except UnicodeDecodeError:
        raise GestureError('the text is not UTF-8. Save it as "CSV UTF-8".') from None
    except csv.Error as error:
        raise GestureError(f"this is not a readable table ({error}). Check its quotes.") from None
    for name in (*required, *optional):
        if header.count(name) > 1:
            raise GestureError(f"two columns are named {name}. Rename or delete one.")
    rows = []
    for line, cells in table:
        row = Row(line, dict(zip(header, cells, strict=False)), separator == ";")
        if any(cells[len(header) :]):
            raise row.problem(f"more cells than columns. Quote any that holds a {separator!r}.")
        if any(cells) and _names(cells) != header:
            rows.append(row)
    return rows


def append_rows(path: Path, rows: Sequence[dict[str, str]], required: Sequence[str]) -> None:
    """Add `rows` to a table, new or old, in its own separator and order of columns."""
    old = path.read_bytes() if path.exists() else f"\ufeff{','.join(rows[0])}\n".encode()
    lines = old.decode("utf-8-sig").splitlines(keepends=True)
    at, separator = _find_header(lines, required)
    header = _names(next(csv.reader([lines[at]], delimiter=separator, skipinitialspace=True)))
    ending = "\r\n" if lines[at].endswith("\r\n") else "\n"
    missing = [name for name in rows[0] if name not in header]
    lines[at] = separator.join([lines[at].rstrip("\r\n"), *missing]) + ending
    lines[-1] = lines[-1].rstrip("\r\n") + ending
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(
        [re.sub(f"^(?={_FORMULA})", "'", row.get(name, "")) for name in header + missing]
        for row in rows
    )
    encoding = "utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"
    write_whole(path, "".join([*lines, text.getvalue()]).encode(encoding))


def _find_header(lines: list[str], required: Sequence[str]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for separator in ",;\t|":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if set(required) <= set(_names(cells)):
                return number, separator
    raise GestureError(f"no line names the columns. Start with a line like {','.join(required)}.")


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]
