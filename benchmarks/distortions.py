"""Ways in which the same scene reaches the recogniser differently."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from edge_runtime.support.arrays import Image

Film = list[tuple[Image, float]]
Distortion = Callable[[Film], Film]


def at_rate(fps: float) -> Distortion:
    def resample(film: Film) -> Film:
        times = np.array([seconds for _, seconds in film])
        ticks = np.arange(0, times[-1] + 1e-6, 1 / fps)
        return [(film[times.searchsorted(tick + 1e-6) - 1][0], float(tick)) for tick in ticks]

    return resample


def each_frame(change: Callable[[Image], object]) -> Distortion:
    return lambda film: [(np.asarray(change(frame)), seconds) for frame, seconds in film]


def at_height(height: int) -> Distortion:
    def resize(frame: Image) -> object:
        size = round(height * frame.shape[1] / len(frame)), height
        return cv2.resize(
            frame, size, interpolation=cv2.INTER_AREA if height < len(frame) else cv2.INTER_LINEAR
        )

    return each_frame(resize)


def padded_to(aspect: float) -> Distortion:
    def pad(frame: Image) -> object:
        height, width = frame.shape[:2]
        rows, columns = (
            max(round(width / aspect) - height, 0) // 2,
            max(round(height * aspect) - width, 0) // 2,
        )
        return cv2.copyMakeBorder(frame, rows, rows, columns, columns, cv2.BORDER_CONSTANT)

    return each_frame(pad)


def without_near_duplicates(film: Film) -> Film:
    kept = film[:1]
    for frame, seconds in film[1:]:
        if cv2.blur(cv2.absdiff(frame, kept[-1][0]), (8, 8)).max() > 12:
            kept.append((frame, seconds))
    return kept


def with_mover(film: Film, mover: Sequence[Image], on_left: bool) -> Film:
    """`mover` pasted into a top corner, at a third of the picture's height and width."""
    height, width = (side // 3 for side in film[0][0].shape[:2])
    columns = slice(0, width) if on_left else slice(-width, None)
    pasted = [(frame.copy(), seconds) for frame, seconds in film]
    for (frame, _), inset in zip(pasted, mover, strict=False):
        frame[:height, columns] = cv2.resize(inset, (width, height), interpolation=cv2.INTER_AREA)
    return pasted


DISTORTIONS: dict[str, Distortion] = {
    "12 frames a second": at_rate(12),
    "15 frames a second": at_rate(15),
    "60 frames a second": at_rate(60),
    "near-duplicates dropped": without_near_duplicates,
    "100 pixels high": at_height(100),
    "1080 pixels high": at_height(1080),
    "padded to 21:9": padded_to(21 / 9),
    "padded to a square": padded_to(1),
}
