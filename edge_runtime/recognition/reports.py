"""What a `Recognizer` reports: events, and on request controls and states.

Times are in seconds, on the clock of the frames. Places are shares of the picture's width and
height as seen in a mirror, so x grows toward the performer's right and y downward.
"""

from dataclasses import dataclass
from typing import Literal

from edge_runtime.recognition.spotter import Event

CONTROLS = "dial", "slider"

Phase = Literal["start", "move", "end"]


@dataclass(frozen=True)
class Control:
    """A value of a continuous control. Each hold has a start at zero, moves and an end."""

    control: str
    phase: Phase
    value: float | tuple[float, float]
    """Since the start: a dial's turns, clockwise as the performer sees it, or a slider's dx, dy."""
    time: float


@dataclass(frozen=True)
class State:
    """A change in whether the recognizer is `awake`, or sees `motion`. Both begin as False.

    `awake` is reported only with a wake gesture.
    """

    state: Literal["awake", "motion"]
    value: bool
    time: float


Report = Event | Control | State
