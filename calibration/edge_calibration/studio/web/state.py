"""What the page is told. It never gets a command's arguments, or an address's login or path."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

from edge_calibration.studio.storage import upload
from edge_calibration.studio.storage.models import read_report
from edge_calibration.studio.studio import Studio, usual_person
from edge_runtime.config import Mqtt
from edge_runtime.preview.snapshot import data_uri, page_sized
from edge_runtime.recognition.diagnosis import rate_problem
from edge_runtime.recognition.reports import CONTROLS
from edge_runtime.support.errors import GestureError


def live(studio: Studio) -> dict[str, Any]:
    """What changes from moment to moment. The page asks for the rest when `revision` does."""
    service, seen = studio.service, {}
    trouble = service.camera_trouble
    if view := service.views.fresh():
        settings = service.recognizer.model.card.require_live()
        slow = (fps := view.readings["fps"]) and rate_problem(fps, settings)
        seen = view.readings | {"picture": data_uri(page_sized(view.picture)), "slow": slow or None}
    else:
        trouble = trouble or "No frames are arriving."
    job = studio.jobs.latest
    progress = job and asdict(job.progress)
    ended = progress and not progress["running"] and progress["id"]
    thresholds = hash(tuple(service.recognizer.thresholds.values()))  # The broker may set them.
    return seen | {
        "revision": f"{studio.takes.revision} {studio.tuning.revision} {ended} {thresholds}",
        "camera": {"name": str(service.source), "trouble": trouble},
        "job": progress,
        "troubles": [
            _broker_trouble(studio) if isinstance(output, Mqtt) else worker.trouble
            for output, worker in zip(service.config.outputs, service.router.workers, strict=True)
        ],
        "events": [
            {
                "number": entry.number,
                "gesture": entry.event.gesture,
                "confidence": entry.event.confidence,
                "clock_time": entry.clock_time,
                "age_seconds": service.seconds - entry.event.time,
                "has_clip": bool(entry.frames),
                "marked": entry.marked,
            }
            for entry in service.events.newest_first()
        ],
    }


def state(studio: Studio) -> dict[str, Any]:
    service, takes = studio.service, studio.takes.listed()
    config, recognizer = service.config, service.recognizer
    report = read_report(config.model)
    taught_from = set(report.pop("taught_from")) if report else set()
    recorded, watched = {clip.label for clip in takes.values()}, service.watched_gestures
    return {
        "person": usual_person(),
        "upload": {"largest_bytes": upload.LARGEST_BYTES, "part_bytes": upload.PART_BYTES},
        "takes": [
            {"id": take, "label": clip.label, "warnings": studio.takes.warnings.get(take, [])}
            for take, clip in takes.items()
        ],
        "untaught": bool(takes) and set(takes) != taught_from,
        "model": _model_name(config.model),
        "previous": (config.model or config.previous_model) and _model_name(config.previous_model),
        "report": report,
        "gestures": [
            {
                "name": name,
                "threshold": recognizer.thresholds[name],
                "own_threshold": recognizer.model.card.thresholds[name],
                "fires": name in recognizer.gestures,
                "wakes": name == config.wake,
                "routes": [output.gets_gesture(name) for output in config.outputs],
            }
            for name in sorted(watched, key=lambda name: name not in recorded)
        ],
        "switched_off": [
            name
            for name in recognizer.thresholds
            if name not in (*recognizer.gestures, config.wake)
        ],
        "controls": [{"name": name, "on": name in recognizer.controls} for name in CONTROLS],
        "outputs": [
            {"name": worker.name, "kind": type(output).__name__.lower()}
            for output, worker in zip(config.outputs, service.router.workers, strict=True)
        ],
        "region": config.region,
        "masks": config.masks,
        "settings": str(studio.settings.path),
        "run": studio.settings.path_if_there
        and shlex.join(["edge-gesture", "run", "--config", str(studio.settings.path)]),
        "unsaved": _unsaved(studio),
    }


def _broker_trouble(studio: Studio) -> str | None:
    broker = studio.service.router.mqtt
    return broker.trouble if broker and not broker.client.is_connected() else None


def _unsaved(studio: Studio) -> list[str]:
    try:
        return studio.settings.differences(studio.service.config)
    except GestureError:  # It is being edited by hand. The next change will say what is wrong.
        return []


def _model_name(path: Path | None) -> str:
    return path.name if path else "the bundled model"
