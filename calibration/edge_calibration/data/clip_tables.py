"""The two tables of a data set: a `clips.csv`, and an annotated video's spans."""

import math
import os
from pathlib import Path

from edge_calibration.data.clips import Clip, Span
from edge_calibration.data.names import name_key
from edge_calibration.data.tables import Row, read_table
from edge_runtime.model.card import NONE
from edge_runtime.support.errors import GestureError

SPLITS = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}
_BACKWARDS = "end is not after start. Give both in seconds from the start of the video."


def annotated_video(video: Path, table: Path) -> Clip:
    spans, rows = set(), read_table(table, ("label", "start", "end"), ("fps",))
    for row in rows:
        span = Span(row.required("label"), row.number("start"), row.number("end"))
        if span.end <= span.start:
            raise row.problem(_BACKWARDS)
        if name_key(span.label) != NONE:
            spans.add(span)
    rates = {rate for row in rows if (rate := _fps(row))}
    if len(rates) > 1:
        raise GestureError("its rows give different fps. A video has one rate, so give it once.")
    ordered = sorted(spans, key=lambda span: (span.start, span.end, span.label))
    return Clip(video, NONE, fps=min(rates, default=None), spans=tuple(ordered))


def listed_clips(table: Path) -> list[Clip]:
    """The rows of a `clips.csv`."""
    optional = "person", "split", "start", "end", "fps", "depth"
    clips: dict[tuple[str, float, float], Clip] = {}
    for row in read_table(table, ("path", "label"), optional):
        clip = _clip_of(row, table.parent)
        twin = clips.setdefault((os.path.realpath(clip.path), clip.start, clip.end), clip)
        if (name_key(twin.label), twin.split) != (name_key(clip.label), clip.split):
            raise row.problem(f"{clip} is listed above with another label or split. Keep one.")
    return list(clips.values())


def _clip_of(row: Row, folder: Path) -> Clip:
    split = SPLITS.get(row.text("split").casefold()) if row.text("split") else ""
    if split is None:
        raise row.problem(f"split is {row.text('split')!r}. Write train, val or test.")
    clip = Clip(
        folder / row.required("path").replace("\\", "/"),
        row.required("label"),
        row.text("person"),
        split,
        row.number("start", 0.0),
        row.number("end", math.inf),
        _fps(row),
        depth=folder / row.text("depth").replace("\\", "/") if row.text("depth") else None,
    )
    if clip.end <= clip.start:
        raise row.problem(_BACKWARDS)
    return clip


def _fps(row: Row) -> float | None:
    if not row.text("fps"):
        return None
    if not 0 < (fps := row.number("fps")) <= 1000:
        raise row.problem("fps must be above 0 and at most 1000.")
    return fps
