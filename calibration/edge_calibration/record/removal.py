"""Taking a clip out of a data set."""

import codecs
import csv
import io
import os
from contextlib import suppress
from pathlib import Path

from edge_calibration.data.clip_tables import listed_clips
from edge_calibration.data.dataset import Clip
from edge_calibration.data.table_header import find_header
from edge_calibration.data.tables import Row, read_table
from edge_calibration.record.dataset_writer import table_in
from edge_runtime.sources.files.recordings import frame_files
from edge_runtime.support.errors import error_context
from edge_runtime.support.files import write_whole


def remove_clip(folder: Path, clip: Clip) -> None:
    """Delete its row, and then its recording, unless that lies elsewhere or is still in use."""
    inward = [one for one in reversed(clip.path.parents) if one.is_relative_to(folder)]
    tables = (table_in(one) for one in (folder, *inward) if one.is_dir())
    if table := next((one for one in tables if one.exists()), None):
        with error_context(table):
            _remove_rows(table, clip)
            if any(_same_file(one.path, clip.path) for one in listed_clips(table)):
                return
    if clip.path.parent.resolve().is_relative_to(folder.resolve()):
        with error_context(clip.path):
            if clip.path.is_dir() and not clip.path.is_symlink():
                for frame in frame_files(clip.path):
                    frame.unlink()
                with suppress(OSError):  # Whatever else is in it stays.
                    clip.path.rmdir()
            else:
                clip.path.unlink(missing_ok=True)


def _remove_rows(table: Path, clip: Clip) -> None:
    """Every other line keeps its bytes."""

    def lists_it(row: Row) -> bool:
        path = table.parent / row.text("path").replace("\\", "/")
        span = row.number("start", 0.0), row.number("end", float("inf"))
        return _same_file(path, clip.path) and span == (clip.start, clip.end)

    old, required = table.read_bytes(), ("path", "label")
    lines = io.StringIO(old.decode("utf-8-sig"), newline="").readlines()
    separator = find_header(lines, required).separator
    for row in reversed(list(filter(lists_it, read_table(table, required)))):
        first = row.line - 1
        next(record := csv.reader(lines[first:], delimiter=separator, skipinitialspace=True))
        del lines[first : first + record.line_num]
    encoding = "utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"
    write_whole(table, "".join(lines).encode(encoding))


def _same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
