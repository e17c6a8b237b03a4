"""Which parts of a video were lost, judged by the times of the frames that were not.

FFmpeg passes over damage in most containers without an error. What shows is a hole in a steady
rate, or an end that comes before the stated one.
"""

from itertools import pairwise

import numpy as np

NOTICEABLE_SECONDS = 0.25
"""Even a whole file can start this late, end this early, or drop frames for this long."""
STEADY_SHARE = 0.8
MOST_LISTED = 5


class Damage:
    """What is missing between `start` and `end` of one video.

    In an `indexed` file every frame is found, so a short hole without a failed read was recorded.
    """

    def __init__(self, start: float, end: float, indexed: bool) -> None:
        self._start, self._end, self._indexed = start, end, indexed
        self._times: list[float] = []
        self._failed_at: list[float] = []
        self.stated_seconds = 0.0
        """The video's length by its header, to be set if it was read to its end."""

    def add_frame(self, seconds: float, failures_before: int) -> None:
        self._times.append(seconds)
        if failures_before and seconds >= self._start:
            self._failed_at.append(seconds)

    def losses(self) -> str:
        """The losses in words, or "" if there were none."""
        if not self._times:
            return ""
        steps = np.diff(self._times)
        period = float(np.median(steps)) if steps.size else 0.0
        is_steady = period and np.mean(abs(steps - period) < period / 4) >= STEADY_SHARE
        if not (is_steady or self._failed_at):
            return ""
        noticeable = max(NOTICEABLE_SECONDS, 2.5 * period)
        least = noticeable if self._indexed and not self._failed_at else 0.75 * period
        first, last = self._times[0], self._times[-1] + period
        holes = [(0.0, first)] if first > noticeable else []
        holes += [(a + period, b) for a, b in pairwise(self._times) if b - a - period > least]
        places = [f"{a:.2f} to {b:.2f} s" for a, b in holes if b > self._start and a < self._end]
        places = places or [f"a frame near {seconds:.2f} s" for seconds in self._failed_at]
        losses = [f"skipped {_listed(places)}"] if places else []
        if min(self.stated_seconds, self._end) - last > noticeable:
            losses.append(f"its frames end at {last:.2f} s of {self.stated_seconds:.2f} s")
        return ", and ".join(losses)


def _listed(places: list[str]) -> str:
    more = len(places) - MOST_LISTED
    return ", ".join(places[:MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
