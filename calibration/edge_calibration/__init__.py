"""Labelled recordings, and scoring or tuning a model with them. Runs on the device."""

from typing import TYPE_CHECKING

from edge_runtime.support.lazy import lazy_getattr

if TYPE_CHECKING:
    from edge_calibration.device.parity import parity
    from edge_calibration.metrics.calibration import calibrate
    from edge_calibration.metrics.evaluation import evaluate
    from edge_calibration.teaching.teacher import teach

__all__ = ["calibrate", "evaluate", "parity", "teach"]

__getattr__ = lazy_getattr(
    __name__,
    calibrate="metrics.calibration",
    evaluate="metrics.evaluation",
    parity="device.parity",
    teach="teaching.teacher",
)
