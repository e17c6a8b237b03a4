"""The slider: how far a palm has moved since it was shown, until it drops."""

import math
from collections import deque

from edge_runtime.features import Window
from edge_runtime.features.hand import hand_path
from edge_runtime.recognition.controls.tracker import HandTracker
from edge_runtime.recognition.local_flow import local_flow
from edge_runtime.recognition.strokes import Hand, mirrored_shares

STARTING_POSE = "palm"
DROP_IN_LIFTS, LEAST_DROP, MOST_DROP = 0.6, 0.55, 1.0
"""The hand has dropped this far below its start: a share of its lift, within these hand sizes."""
BOTTOM = 0.95
SINKING, PAUSE_SECONDS = 0.012, 0.22
"""A descent lasts until the arm has sunk by less than this, in hand sizes a frame, for so long."""
FALLING, FALL_ROWS = 0.13, 3
"""After a step this quick, what looks like the hand may be the elbow."""
LONGEST_REST_SECONDS, LONGEST_LOST_SECONDS = 4.0, 8.0
"""The slider is let go when the hand has not moved, or has not looked like itself, for so long."""
RESTING = 0.08
"""In hand sizes: a hand that stays within this distance has not moved."""
REMEMBERED_ROWS = 256


class Slider:
    """A slider that is held by the `hand` which has just been lifted."""

    name, beta = "slider", 15.0

    def __init__(self, window: Window, hand: Hand) -> None:
        self._tracker = HandTracker(window, hand.place, hand.size)
        self._start = self._resting_place = hand.place
        self._size, self._moved_at, self._seen_at = hand.size, window.end, window.end
        drop = DROP_IN_LIFTS * (hand_path(window)[:, 1].max() - hand.place.imag)
        drop = min(max(drop, LEAST_DROP * hand.size), MOST_DROP * hand.size)
        self._bottom: float = BOTTOM * window.features.flows.shape[1]
        self._floor = min(hand.place.imag + drop, self._bottom)
        self._depth, self._sank_at = hand.place.imag, -math.inf
        self._falls = False
        self.value = self._before_sinking = 0j
        """Shares of the picture: toward the performer's right, and down."""
        self._values: deque[tuple[float, complex]] = deque(maxlen=REMEMBERED_ROWS)

    @property
    def idle_at(self) -> float:
        """When the slider is let go, unless the hand moves before then."""
        return min(self._moved_at + LONGEST_REST_SECONDS, self._seen_at + LONGEST_LOST_SECONDS)

    def follow(self, window: Window) -> bool:
        """Take the window's last row, and say whether the hand is still up.

        A drop is no part of the value, which goes back to what it was before the hand sank.
        """
        tracker = self._tracker
        arm = local_flow(window.features.flows[window.rows[-1]], tracker.place, self._size).step
        sinks = arm.imag > max(SINKING * self._size, 0.5 * abs(arm.real))
        if sinks and window.end - self._sank_at > PAUSE_SECONDS:
            self._depth, self._before_sinking, self._falls = tracker.place.imag, self.value, False
        tracker.follow(window)
        if sinks and self._has_dropped(window, arm.imag):
            self.value = self._before_sinking
            return False
        self.value = mirrored_shares(tracker.place - self._start, window)
        self._values.append((window.end, self.value))
        if abs(tracker.place - self._resting_place) > RESTING * self._size:
            self._resting_place, self._moved_at = tracker.place, window.end
        if tracker.matches:
            self._seen_at = window.end
        return True

    def rewind(self, seconds: float) -> None:
        """Take back the motion from `seconds` on."""
        self.value = next((value for time, value in reversed(self._values) if time < seconds), 0j)

    def _has_dropped(self, window: Window, sunk: float) -> bool:
        """A falling hand is a blur that the tracker may lose, so the arm's motion counts too."""
        place, self._sank_at = self._tracker.place, window.end
        self._falls |= sunk > FALLING * self._size
        if self._tracker.matches and not self._falls:
            self._depth = place.imag
            return self._depth > self._bottom
        self._depth = max(self._depth + min(sunk, self._size / 4), place.imag)
        x, y = hand_path(window._replace(rows=window.rows[-FALL_ROWS:]))[-1]
        return bool(max(self._depth, y if abs(x - place.real) < self._size else 0) > self._floor)
