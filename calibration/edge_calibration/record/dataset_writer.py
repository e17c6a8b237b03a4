"""Adding clips to a data set, and never changing one that was there before."""

import math
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from edge_calibration.data.dataset import Clip, find_clips, name_key
from edge_calibration.data.tables import append_rows
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources.files.recordings import visible_entries
from edge_runtime.support.arrays import TimedFrame
from edge_runtime.support.errors import error_context
from edge_runtime.support.files import make_folder
from edge_runtime.support.label_folders import folder_name

FPS = 30


def table_in(folder: Path) -> Path:
    """The folder's `clips.csv` as it is spelt there, or where a new one would go."""
    tables = (path for path in visible_entries(folder) if path.name.casefold() == "clips.csv")
    return next(tables, folder / "clips.csv")


class DatasetWriter:
    def __init__(self, folder: Path, person: str) -> None:
        self._folder, self._person = folder, person
        with error_context(folder):
            make_folder(folder, private=True)
            self._table = table_in(folder)
        self._before: list[Clip] = find_clips(folder)

    def has(self, label: str) -> bool:
        """Whether this person had recorded `label` already."""
        wanted = name_key(label), name_key(self._person)
        return any((name_key(one.label), name_key(one.person)) == wanted for one in self._before)

    def add(self, label: str, frames: Iterable[TimedFrame], instead_of: Path | None = None) -> Path:
        """Save a clip, as a new one or in place of one that this writer added."""
        name = f"{folder_name(self._person)}-{uuid4().hex[:8]}.mp4"
        path = instead_of or self._folder / folder_name(label) / name
        write_clip(path, frames, FPS)
        if not instead_of:
            # A new table rules the whole folder, so it must list the clips that were there.
            found = [] if self._table.exists() else find_clips(self._folder)
            before = [one for one in found if one.spans is None and one.path != path]
            rows = [self._row(one) for one in (*before, Clip(path, label, self._person))]
            columns = [name for name in rows[0] if any(row[name] for row in rows)]
            with error_context(self._table):
                cells = [{name: row[name] for name in columns} for row in rows]
                append_rows(self._table, cells, required=("path", "label"))
        return path

    def _row(self, clip: Clip) -> dict[str, str]:
        return {
            "path": self._listed(clip.path),
            "label": clip.label,
            "person": clip.person,
            "split": clip.split,
            "start": str(clip.start or ""),
            "end": str(clip.end) if clip.end < math.inf else "",
            "fps": str(clip.fps or ""),
            "depth": self._listed(clip.depth) if clip.depth else "",
        }

    def _listed(self, path: Path) -> str:
        inside = path.is_relative_to(self._folder)
        return (path.relative_to(self._folder) if inside else path).as_posix()
