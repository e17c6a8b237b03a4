"""Which control is held, if any, and the reports of its start, its moves and its end."""

from collections.abc import Collection, Iterator, Sequence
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
        reports = [one for window in windows for one in self._follow(window, now, awake)]
        return reports or self._catch_up(bool(windows), now)

    def end(self, now: float) -> list[Report]:
        """Let go of the control, and forget any circles that might have started one."""
        self._circles, self._circle = self._circles and CircleFinder(), None
        return self._let_go(now)

    def _follow(self, window: Window, now: float, awake: bool) -> Iterator[Report]:
        """Circles take over from a slider, since a hand that is about to circle may show a palm."""
        if self.held and window.end > self._since and not self.held.follow(window):
            yield from self._let_go(now)
        if isinstance(self.held, Dial) or not (awake and self._circles):
            return
        if circles := self._circles.find(window):
            if self.held:
                self.held.rewind(circles.steps[0].time)
            yield from self.end(now)
            yield from self.start(Dial(circles), window.end, now)

    def _let_go(self, now: float) -> list[Report]:
        held, self.held = self.held, None
        return [_report(held, "end", held.value, now)] if held else []

    def _catch_up(self, moved: bool, now: float) -> list[Report]:
        """What the passing of time brings: a postponed event, a smoothed move or an end."""
        if not self.held:
            return [] if self._may_become_dial(now) else self.release(now)
        if now > self.held.idle_at:
            return self._let_go(now)
        if not moved and now < self._smoothed.seconds + QUIET_STEP_SECONDS:
            return []
        value = self._smoothed(self.held.value, now)
        if abs(value - self._reported) < SMALLEST_MOVE:
            return []
        self._reported = value
        return [_report(self.held, "move", value, now)]

    def _may_become_dial(self, now: float) -> bool:
        if not (self._circle and self._circles) or now > self._circle.time + LONGEST_WAIT_SECONDS:
            return False
        return self._circles.keeps_moving(self._circle.start, self._circle.end, now)


def _report(control: Dial | Slider, phase: Phase, value: complex, now: float) -> Control:
    x, y = float(value.real), float(value.imag)
    return Control(control.name, phase, (x, y) if isinstance(control, Slider) else x, now)
