"""The models that the studio has taught: numbered files, each beside its report.

None is ever rewritten. The settings file names the one in use, so one write changes over.
"""

import json
import os
from pathlib import Path
from typing import Any

from edge_calibration.data.clips import Clip
from edge_runtime.support.files import write_whole


def next_model_path(data: Path) -> Path:
    folder = data / "models"
    numbers = (path.stem.removeprefix("taught-") for path in folder.glob("taught-*.tflite"))
    number = 1 + max((int(text) for text in numbers if text.isdecimal()), default=0)
    return folder / f"taught-{number}.tflite"


def for_page(result: dict[str, Any], data: Path, takes: dict[str, Clip]) -> dict[str, Any]:
    """A `TeachResult`'s fields, with the ids of its takes and with short paths in its words."""
    ids = {(str(clip.path.absolute()), clip.start): take for take, clip in takes.items()}
    report = result | {"taught_from": list(takes)}
    for key in ("missed", "collisions"):
        report[key] = [one | {"take": ids.get((one["path"], one["start"]))} for one in result[key]]
    for key in ("advice", "skipped"):
        report[key] = [without_folder(text, data) for text in result[key]]
    return report


def without_folder(text: str, data: Path) -> str:
    """A phone has no room for the data set's own path."""
    return text.replace(f"{data.absolute()}{os.sep}", "").removeprefix(f"{data.absolute()}: ")


def write_report(model: Path, report: dict[str, Any]) -> None:
    write_whole(model.with_suffix(".json"), json.dumps(report, indent=1).encode())


def read_report(model: Path | None) -> dict[str, Any] | None:
    """None for a model that came from elsewhere."""
    try:
        report = json.loads(model.with_suffix(".json").read_bytes()) if model else None
    except (OSError, ValueError):
        return None
    return report if isinstance(report, dict) and "taught_from" in report else None


def delete_model(model: Path) -> None:
    model.unlink(missing_ok=True)
    model.with_suffix(".json").unlink(missing_ok=True)
