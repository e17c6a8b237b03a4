"""What an importer finds, checked against the published counts and written as a table."""

import logging
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from edge_calibration.data.tables import append_rows
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    """A row of the table. A column that no entry fills is not written."""

    path: Path
    label: str
    """The published class, or "" where the publisher withholds it."""
    person: str = ""
    split: str = ""
    seconds: tuple[float, float] | None = None
    """The times of the first and the last frame."""
    fps: int | None = None
    depth: Path | None = None


@dataclass(frozen=True)
class Importer:
    """How to find one public data set's clips, and what a whole copy of it holds."""

    find: Callable[[Path], Iterable[Entry]]
    layout: str
    """What its folder holds, for the user who gave another."""
    classes: int
    clips: Mapping[str, int]
    """The published count of each split, or of "" where there are no splits."""
    relabel: Mapping[str, str] = field(default_factory=dict)
    """Classes that get another label, or "" to be left out, unless all are asked for."""


def write_listing(importer: Importer, folder: Path, table: Path, all_classes: bool = False) -> str:
    """List the clips under `folder` in a new `table`, and say what it holds in one line."""
    if not folder.is_dir():
        raise GestureError(f"{folder}: there is no such folder. Unpack the data set and give that.")
    if os.path.lexists(table):
        raise GestureError(f"{table}: it exists already. Delete it, or give a new name with --out.")
    found, missing = _present(importer.find(folder.resolve()))
    relabel = {} if all_classes else importer.relabel
    entries = [replace(one, label=relabel.get(one.label, one.label)) for one in found]
    entries = [one for one in entries if one.label]
    if not entries:
        raise GestureError(
            f"{folder}: there are no clips to list. Give the folder that holds {importer.layout}."
        )
    _write(entries, table)
    if missing:
        log.warning("Warning: %d listed clips are missing, such as %s.", len(missing), missing[0])
    if differences := _differences(importer, found):
        log.warning("Warning: this differs from the published set: %s.", ", ".join(differences))
    return f"Wrote {table}: {_summary(entries, found)}."


def _present(entries: Iterable[Entry]) -> tuple[list[Entry], list[Path]]:
    """The entries whose files are all there, and an absent file of each of the others."""
    found, missing = [], []
    for entry in entries:
        if absent := [path for path in (entry.path, entry.depth) if path and not path.exists()]:
            missing.append(absent[0])
        else:
            found.append(entry)
    return found, missing


def _write(entries: list[Entry], table: Path) -> None:
    beside = table.parent.resolve()
    rows = [_row(entry, beside) for entry in entries]
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    append_rows(table, [{name: row[name] for name in columns} for row in rows], ("path", "label"))


def _row(entry: Entry, beside: Path) -> dict[str, str]:
    def relative(path: Path | None) -> str:
        return os.path.relpath(path, beside).replace(os.sep, "/") if path else ""

    # Rounding outward keeps the first and the last frame in the clip.
    return {
        "path": relative(entry.path),
        "label": entry.label,
        "person": entry.person,
        "split": entry.split,
        "start": str(math.floor(1000 * entry.seconds[0]) / 1000) if entry.seconds else "",
        "end": str(math.ceil(1000 * entry.seconds[1]) / 1000) if entry.seconds else "",
        "fps": str(entry.fps or ""),
        "depth": relative(entry.depth),
    }


def _differences(importer: Importer, found: list[Entry]) -> list[str]:
    splits = Counter(one.split for one in found)
    counts = [(f"{split} clips".strip(), splits[split], n) for split, n in importer.clips.items()]
    counts.append(("classes", len({one.label for one in found} - {""}), importer.classes))
    return [f"{here} of {there} {what}" for what, here, there in counts if here != there]


def _summary(entries: list[Entry], found: list[Entry]) -> str:
    splits = Counter(one.split for one in entries)
    unlabelled = sum(not one.label for one in found)
    counts = {
        "clips": len(entries),
        "labels": len({one.label for one in entries}),
        "people": len({one.person for one in entries} - {""}),
        **{split: splits[split] for split in ("train", "val", "test")},
        "left out for lack of a label": unlabelled,
        "left out for their class": len(found) - len(entries) - unlabelled,
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)
