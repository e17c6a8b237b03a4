"""A data set: every recording under a folder, as a labelled clip or with why it is not one."""

import logging
import os
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from edge_calibration.data.clip_tables import SPLITS, annotated_video, listed_clips
from edge_calibration.data.clips import Clip, Span
from edge_calibration.data.names import name_key, spellings
from edge_runtime.model.card import NONE
from edge_runtime.sources.files.recordings import IMAGE_SUFFIXES, VIDEO_SUFFIXES, visible_entries
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.label_folders import folder_label

__all__ = ["Clip", "Dataset", "Span", "find_clips", "load_clips", "load_dataset", "name_key"]

log = logging.getLogger(__name__)

_MOST_LOGGED = 10
_LAYOUTS = (
    "Give a folder with a subfolder of videos for each label, with a clips.csv that lists them, "
    "or with NAME.mp4 beside NAME.csv."
)


class Dataset(NamedTuple):
    clips: list[Clip]
    skipped: list[str]
    """A message for each recording that is there, but has no label."""


def load_dataset(
    data: Path | Sequence[Path], mirror: bool = False, labels: Collection[str] = ()
) -> Dataset:
    """One data set or several. A label is spelt as in `labels`, or else as it most often is."""
    clips, skipped = list[Clip](), list[str]()
    for one in [data] if isinstance(data, Path) else dict.fromkeys(data):
        found = list(_search(one))
        if not any(isinstance(each, Clip) for each in found):
            raise GestureError(found[0] if found else f"{one}: there are no clips. {_LAYOUTS}")
        clips += [each for each in found if isinstance(each, Clip)]
        skipped += [each for each in found if isinstance(each, str)]
    for problem in skipped[:_MOST_LOGGED]:
        log.warning("Skipped %s", problem)
    if len(skipped) > _MOST_LOGGED:
        log.warning("Skipped %d more recordings that have no label.", len(skipped) - _MOST_LOGGED)
    return Dataset([replace(clip, mirror=mirror) for clip in respelt(clips, labels)], skipped)


def load_clips(data: Path | Sequence[Path], mirror: bool = False) -> list[Clip]:
    return load_dataset(data, mirror).clips


def find_clips(data: Path) -> list[Clip]:
    """The clips as the data set spells them. There may be none."""
    return [found for found in _search(data) if isinstance(found, Clip)]


def respelt(clips: Sequence[Clip], known: Collection[str] = ()) -> list[Clip]:
    """`clips` with one spelling for each label and person, that of `known` where it has one."""
    labels = spellings((label for clip in clips for label in clip.labels()), (NONE, *known))
    people = spellings(clip.person for clip in clips)
    for written, label in labels.items():
        if written != label:
            log.info("The label %r is read as %r.", written, label)
    return [
        replace(
            clip,
            label=labels[clip.label],
            person=people[clip.person],
            spans=clip.spans and tuple(replace(one, label=labels[one.label]) for one in clip.spans),
        )
        for clip in clips
    ]


def _search(data: Path) -> Iterator[Clip | str]:
    """The clips of a data set's folder, of the table itself, or of one annotated video."""
    if not data.is_file():
        with error_context(data):
            entries = visible_entries(data)
        return _FolderSearch(data).below(data, entries)
    if _is_video(data):
        return iter(_annotated([data], visible_entries(data.parent)).values())
    with error_context(data):
        return iter(listed_clips(data))


class _FolderSearch:
    """Yields a clip or a message for each recording. The outermost `clips.csv` rules its folder."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._listed: set[str] = set()

    def below(
        self, folder: Path, entries: list[Path], table: Path | None = None
    ) -> Iterator[Clip | str]:
        names = folder.relative_to(self._root).parts
        split = next((SPLITS[name.casefold()] for name in names if name.casefold() in SPLITS), "")
        if not table and (table := next(filter(_is_clip_table, entries), None)):
            with error_context(table):
                clips = listed_clips(table)
            self._listed |= {
                _place(path) for one in clips for path in (one.path, one.depth) if path
            }
            yield from (replace(clip, split=clip.split or split) for clip in clips)
        recordings = []
        for path in entries:
            if not (path.is_dir() or _is_video(path)) or _place(path) in self._listed:
                continue
            if not path.is_dir():
                recordings.append(path)
            elif not folder.resolve().is_relative_to(
                path.resolve()
            ):  # Else a link leads in a loop.
                try:
                    inside = visible_entries(path)
                except OSError as error:
                    yield f"{path}: {error.strerror}."
                    continue
                if _holds_frames(inside):
                    recordings.append(path)
                else:
                    yield from self.below(path, inside, table)
        annotated = _annotated(recordings, entries)
        for path in recordings:
            if path in annotated:
                yield replace(annotated[path], split=split)
            elif table:
                yield f"{path}: it is not in {table}. Add a row for it, or move it elsewhere."
            else:
                yield _in_label_folder(path, names, split, annotated.values())


def _in_label_folder(
    path: Path, folders: Sequence[str], split: str, annotated: Collection[Clip]
) -> Clip | str:
    """The clip that `folders` label, or why they give no label. `annotated` lie beside it."""
    labels = [folder_label(name) for name in folders if name.casefold() not in SPLITS]
    if len(labels) > 1:
        return (
            f"{path}: its label could be {' or '.join(labels)}. Put it straight into its label's "
            "folder, or list it in a clips.csv."
        )
    # A folder of annotated videos, such as "monday", is not named for a gesture.
    shown = {name_key(label) for video in annotated for label in video.labels()}
    if labels and (not annotated or name_key(labels[0]) in shown):
        return Clip(path, labels[0], split=split)
    why = f", since {folders[-1]} names a split" if folders and not labels else ""
    return (
        f"{path}: it has no label{why}. Move it into a subfolder named for its gesture or {NONE}, "
        f"or put {path.stem}.csv beside it, with the columns label,start,end."
    )


def _annotated(recordings: list[Path], entries: list[Path]) -> dict[Path, Clip]:
    """Those of `recordings` that have a table of the same name among `entries`."""
    tables = {_folded(path.stem): path for path in entries if path.suffix.lower() == ".csv"}
    annotated = {}
    for path in recordings:
        table = tables.get(_folded(path.name)) or tables.get(_folded(path.stem))
        if table and not _is_clip_table(table):
            with error_context(table):
                annotated[path] = annotated_video(path, table)
    return annotated


def _holds_frames(entries: list[Path]) -> bool:
    """Whether a folder is mostly pictures. A thumbnail among videos does not make it a clip."""
    pictures = sum(path.suffix.lower() in IMAGE_SUFFIXES for path in entries)
    if not pictures or any(_is_video(path) or _is_clip_table(path) for path in entries):
        return False
    return pictures > sum(path.is_dir() for path in entries if not path.suffix)


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _is_clip_table(path: Path) -> bool:
    return path.name.casefold() == "clips.csv"


def _place(path: Path) -> str:
    return _folded(os.path.realpath(path))


def _folded(name: str) -> str:
    """A file's name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()
