"""CSV files as spreadsheets save them."""

import codecs
import csv
import io
import logging
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_calibration.data.table_header import Header, column_names, find_header
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole

log = logging.getLogger(__name__)

_SUMMARY = r"(?i)((grand |sub)?totals?|sum|average|mean)\W*"
_FORMULA = "'*[-=+@]"
"""A spreadsheet runs a cell that starts so, unless an apostrophe comes first."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    decimal_comma: bool

    def text(self, column: str) -> str:
        """The cell's text, or "" if it is blank or the column is absent."""
        text = self.cells.get(column, "")
        if re.search(r"[\x00-\x1f]", text):
            raise self.problem(f"{column} holds a control character ({text!r}). Type it again.")
        return re.sub(f"^'(?={_FORMULA})", "", text)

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
        if not 0 <= (value := _number(text)) < math.inf:
            raise self.problem(f"{column} is {text!r}. Write a number such as 1.5.")
        return value

    def problem(self, message: str) -> GestureError:
        return GestureError(f"line {self.line}: {message}")


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows below the header, without empty ones and without a spreadsheet's totals."""
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
        rows = list(_rows(lines, find_header(lines, required, optional)))
    except UnicodeDecodeError:
        raise GestureError('the text is not UTF-8. Save it as "CSV UTF-8".') from None
    except csv.Error as error:
        raise GestureError(f"this is not a readable table ({error}). Check its quotes.") from None
    summaries = {row.line for row in rows if _sums_up(row, rows, required)}
    for line in sorted(summaries):
        log.info("%s: line %d sums up the other rows, so it is not read.", path, line)
    return [row for row in rows if row.line not in summaries]


def append_rows(path: Path, rows: Sequence[dict[str, str]], required: Sequence[str]) -> None:
    """Add `rows` to a table, new or old, in its own separator and order of columns."""
    old = path.read_bytes() if path.exists() else f"\ufeff{','.join(rows[0])}\n".encode()
    lines = old.decode("utf-8-sig").splitlines(keepends=True)
    at, separator, header = find_header(lines, required)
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


def _rows(lines: list[str], header: Header) -> Iterator[Row]:
    first, separator, columns = header
    reader, done = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True), first
    for cells in ([cell.strip() for cell in record] for record in reader):
        row = Row(done + 1, dict(zip(columns, cells, strict=False)), separator == ";")
        its_lines, done = lines[done : first + reader.line_num], first + reader.line_num
        if _swallows_rows(its_lines, header):
            raise row.problem('a quote (") is left open, and hides the rows below. Delete it.')
        if any(cells[len(columns) :]):
            raise row.problem(f"it has more cells than columns. Quote any with a {separator!r}.")
        if any(cells) and column_names(cells) != columns:
            yield row


def _swallows_rows(lines: list[str], header: Header) -> bool:
    """Whether one record's lines are several rows behind a stray quote, and not a long note."""
    if sum(bool(line.strip()) for line in lines) < 2:
        return False
    try:
        list(csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return all(lines[k].count(header.separator) >= len(header.columns) - 1 for k in (0, -1))


def _sums_up(row: Row, rows: list[Row], required: Sequence[str]) -> bool:
    """Whether a row is a spreadsheet's Total or Average, and not a gesture of that name."""

    def titled(one: Row) -> bool:
        return bool(re.fullmatch(_SUMMARY, next(filter(None, one.cells.values()))))

    if not titled(row):
        return False
    if not all(row.cells.get(column) for column in required):
        return True
    cells = [column for column in required if not re.fullmatch(_SUMMARY, row.cells[column])]
    if not all(math.isfinite(_number(row.cells[column])) for column in cells):
        return False
    others = [one for one in rows if not titled(one)]

    def is_figure(column: str) -> bool:
        values = (_number(one.cells.get(column, "")) for one in others)
        total, stated = sum(filter(math.isfinite, values)), _number(row.cells[column])
        figures = total, total / len(others), len(others)
        return any(math.isclose(stated, figure, abs_tol=0.051) for figure in figures)

    return bool(others) and all(map(is_figure, cells))


def _number(text: str) -> float:
    """NaN for anything but a number."""
    try:
        return float(unicodedata.normalize("NFKC", text).replace(",", "."))
    except ValueError:
        return math.nan
