"""Labelled recordings, and scoring or tuning a model with them. Runs on the device."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_calibration.device.parity import parity
    from edge_calibration.metrics.calibration import calibrate
    from edge_calibration.metrics.evaluation import evaluate
    from edge_calibration.teaching.teacher import teach

__all__ = ["calibrate", "evaluate", "parity", "teach"]

_HOMES = {
    "calibrate": "metrics.calibration",
    "evaluate": "metrics.evaluation",
    "parity": "device.parity",
    "teach": "teaching.teacher",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `edge-gesture --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
