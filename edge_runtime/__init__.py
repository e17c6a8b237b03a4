"""Recognise hand gestures in video. Runs on the device, without TensorFlow."""

from typing import TYPE_CHECKING

from edge_runtime.support.lazy import lazy_getattr

if TYPE_CHECKING:
    from edge_runtime.recognition.recognizer import Recognizer
    from edge_runtime.recognition.reports import Control, Report, State
    from edge_runtime.recognition.spotter import Event
    from edge_runtime.support.errors import GestureError

__all__ = ["Control", "Event", "GestureError", "Recognizer", "Report", "State"]

__getattr__ = lazy_getattr(
    __name__,
    Control="recognition.reports",
    Event="recognition.spotter",
    GestureError="support.errors",
    Recognizer="recognition.recognizer",
    Report="recognition.reports",
    State="recognition.reports",
)
