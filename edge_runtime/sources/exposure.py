"""Whether a picture is lit well enough to see a hand in."""

from collections.abc import Sequence

import cv2
import numpy as np

from edge_runtime.frames import AnyFrame, as_frame, in_colour
from edge_runtime.support.arrays import Floats

THUMBNAIL_SIDE = 64
FAINTEST_BANDS = 0.008
"""As a share of the brightness. Bands of 5% measure 0.03 if smooth, and 0.012 if narrow."""


def exposure_problem(frame: AnyFrame) -> str | None:
    small = as_frame(frame).colour((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    darker, brightest = np.percentile(small.mean(axis=2), (20, 98))
    if brightest < 50:
        return "The picture is too dark. Add light, or uncover the lens."
    if darker > 245:
        return "The picture is washed out. Point the camera away from the light."
    return None


def thumbnail(frame: AnyFrame) -> Floats:
    """The small grey picture that `band_problem` needs of each frame."""
    size = THUMBNAIL_SIDE, THUMBNAIL_SIDE
    # Each of its pixels is the mean of many, since noise would hide faint bands.
    grey = cv2.cvtColor(in_colour(frame), cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.float32)


def band_problem(thumbnails: Sequence[Floats]) -> str | None:
    """Whether bands roll through a few seconds of video, as a rolling shutter makes of flicker."""
    video = np.stack(thumbnails)
    # A camera that is turned on its side has its sensor's rows in the picture's columns.
    depth = max(_band_depth(video), _band_depth(video.swapaxes(1, 2)))
    if depth < FAINTEST_BANDS:
        return None
    return (
        "Bands of light roll through the picture, because a lamp flickers. Set the camera's "
        "anti-flicker to your mains (50 or 60 Hz), turn a dimmed LED fully up, or use another lamp."
    )


def _band_depth(video: Floats) -> float:
    """By what share whole rows typically brighten and darken, or 0 if motion can explain it."""
    usual = np.median(video, axis=0)
    lit = (usual > 16) & (usual < 245)  # Black, masked and clipped parts cannot show a band.
    rows = lit.sum(axis=1) >= THUMBNAIL_SIDE // 4
    if rows.sum() < THUMBNAIL_SIDE // 4:
        return 0.0
    change = np.where(lit, np.log((video + 1) / (usual + 1)), np.nan)[:, rows]
    of_row = np.nanmedian(change, axis=2, keepdims=True)
    # A change of exposure moves all rows alike, and a person only some. Bands visit every row.
    exposure = np.clip(of_row, *np.percentile(of_row, (20, 80), axis=1, keepdims=True))
    swings = np.median(np.abs(of_row - exposure.mean(axis=1, keepdims=True)), axis=0)
    depth = float(np.percentile(swings, 25))
    within_rows = float(np.median(np.nanmedian(np.abs(change - of_row), axis=(1, 2))))
    return depth if depth > 2 * within_rows else 0.0
