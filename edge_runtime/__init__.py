"""Recognise hand gestures in video. Runs on the device, without TensorFlow."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_runtime.recognition.recognizer import Recognizer
    from edge_runtime.recognition.spotter import Event
    from edge_runtime.support.errors import GestureError

__all__ = ["Event", "GestureError", "Recognizer"]

_HOMES = {
    "Event": "recognition.spotter",
    "GestureError": "support.errors",
    "Recognizer": "recognition.recognizer",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `edge-gesture --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
