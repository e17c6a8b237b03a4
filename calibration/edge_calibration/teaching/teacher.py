"""`teach`: a model for new gestures, made in seconds with the device's install."""

from collections.abc import Callable
from pathlib import Path

from edge_calibration.teaching.result import TeachResult
from edge_runtime.support.errors import GestureError

Progress = Callable[[str, float], None]


def teach(
    data: str | Path,
    out: str | Path,
    *,
    keep_bundled: bool = False,
    mirror: bool = False,
    cache: str | Path | None = None,
    progress: Progress | None = None,
) -> TeachResult:
    """Write a model for the gestures in `data` to `out`, which is replaced in one step."""
    raise GestureError("teaching is not built yet.")
