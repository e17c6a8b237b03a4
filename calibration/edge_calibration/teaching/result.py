"""What `teach` reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GestureScore:
    takes: int
    right: int
    """The takes that gave exactly the right event while they were held out."""
    needs_more_takes: bool


@dataclass(frozen=True)
class Miss:
    """A take that did not give exactly the right event while it was held out."""

    path: str
    gesture: str
    fired: list[str]


@dataclass(frozen=True)
class Collision:
    """A take on which a bundled gesture fires."""

    path: str
    gesture: str
    bundled: str


@dataclass(frozen=True)
class TeachResult:
    gestures: dict[str, GestureScore]
    takes: int
    right: int
    interval: tuple[float, float]
    """The 95% interval of the share of fresh takes that will give exactly the right event."""
    audience: str
    """Whom the score is for: "known people" or "new people"."""
    false_events: int
    """Those in the recordings of `none`, while they were held out."""
    none_minutes: float
    missed: list[Miss]
    collisions: list[Collision]
    advice: list[str]
    skipped: list[str]
    """A message for each recording that has no label or could not be read."""
