"""Adding clips to a data set, and never changing one that was there before."""

from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from calibration.dataset import Clip, find_clips, name_key
from calibration.tables import append_rows
from calibration.take_finder import Timed
from edge_runtime.clip_writer import write_clip
from edge_runtime.errors import about
from edge_runtime.label_folders import folder_name
from edge_runtime.sources.recordings import visible_entries

FPS = 30


class DatasetWriter:
    def __init__(self, folder: Path, person: str) -> None:
        self._folder, self._person = folder, person
        with about(folder):
            folder.mkdir(parents=True, exist_ok=True)
            tables = [
                path for path in visible_entries(folder) if path.name.casefold() == "clips.csv"
            ]
        self._table = tables[0] if tables else folder / "clips.csv"
        self._before: list[Clip] = find_clips(folder)

    def has(self, label: str) -> bool:
        """Whether this person had recorded `label` already."""
        wanted = name_key(label), name_key(self._person)
        return any((name_key(one.label), name_key(one.person)) == wanted for one in self._before)

    def add(self, label: str, frames: Iterable[Timed], instead_of: Path | None = None) -> Path:
        """Save a clip, as a new one or in place of one that this writer added."""
        name = f"{folder_name(self._person)}-{uuid4().hex[:8]}.mp4"
        path = instead_of or self._folder / folder_name(label) / name
        write_clip(path, frames, FPS)
        if not instead_of:
            # A new table must list the clips that the folders held, or it would hide them.
            unlisted = (
                [] if self._table.exists() else [one for one in self._before if one.spans is None]
            )
            rows = [
                {
                    "path": one.path.relative_to(self._folder).as_posix(),
                    "label": one.label,
                    "person": one.person,
                }
                for one in (*unlisted, Clip(path, label, self._person))
            ]
            with about(self._table):
                append_rows(self._table, rows, required=("path", "label"))
        return path
