"""Which control is held, if any, and the reports of its start, its moves and its end."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from edge_runtime.features import Window
from edge_runtime.recognition.controls.circles import CircleFinder
from edge_runtime.recognition.controls.dial import Dial
from edge_runtime.recognition.controls.one_euro import OneEuroFilter
from edge_runtime.recognition.controls.slider import Slider
from edge_runtime.recognition.reports import Control, Phase, Report
from edge_runtime.recognition.spotter import Event

SMALLEST_MOVE = 0.002
QUIET_STEP_SECONDS = 0.09
"""While nothing moves, the smoothed value still catches up, in steps this far apart."""
LONGEST_WAIT_SECONDS = 4.0
"""A circle's event waits no longer than this to see whether the circling starts a dial."""


class Holds:
    """One control is held at a time."""

    def __init__(self, controls: Collection[str]) -> None:
        self._circles = CircleFinder() if "dial" in controls else None
        self.held: Dial | Slider | None = None
        self._circle: Event | None = None

    def postpone(self, circle: Event) -> None:
        """Keep a circle's event until the hand stops, and drop it if a dial starts instead."""
        self._circle = circle

    def release(self, now: float) -> list[Report]:
        """The postponed event, if there is one."""
        circle, self._circle = self._circle, None
        return [replace(circle, time=now)] if circle else []

    def start(self, control: Dial | Slider, seconds: float, now: float) -> list[Report]:
        """Hold a control that has seen the rows up to `seconds`."""
        self.held, self._since, self._circle = control, seconds, None
        self._smoothed, self._reported = OneEuroFilter(control.beta, now), 0j
        return [_report(control, "start", 0j, now)]

    def update(self, windows: Sequence[Window], now: float, awake: bool) -> list[Report]:
        """`windows` has one that ends with each new row."""
        for window in windows:
            if self.held:
                if window.end > self._since and not self.held.follow(window):
                    return self.end(now)
            elif awake and self._circles and (circles := self._circles.find(window)):
                return self.start(Dial(circles), window.end, now)
        if not self.held:
            return [] if self._may_become_dial(now) else self.release(now)
        if now > self.held.idle_at:
            return self.end(now)
        if not windows and now < self._smoothed.seconds + QUIET_STEP_SECONDS:
            return []
        value = self._smoothed(self.held.value, now)
        if abs(value - self._reported) < SMALLEST_MOVE:
            return []
        self._reported = value
        return [_report(self.held, "move", value, now)]

    def end(self, now: float) -> list[Report]:
        """Let go of the control, and forget any circles that might have started one."""
        held, self.held, self._circle = self.held, None, None
        self._circles = self._circles and CircleFinder()
        return [_report(held, "end", held.value, now)] if held else []

    def _may_become_dial(self, now: float) -> bool:
        if not (self._circle and self._circles) or now > self._circle.time + LONGEST_WAIT_SECONDS:
            return False
        return self._circles.keeps_moving(self._circle.start, self._circle.end, now)


def _report(control: Dial | Slider, phase: Phase, value: complex, now: float) -> Control:
    x, y = float(value.real), float(value.imag)
    return Control(control.name, phase, (x, y) if isinstance(control, Slider) else x, now)
