"""What `teach` reports."""

from dataclasses import dataclass

from edge_calibration.metrics.take_scores import GestureScore, Outcome, TakeScore

__all__ = ["Collision", "GestureScore", "Outcome", "TeachResult"]


@dataclass(frozen=True)
class Collision:
    """A take on which another, bundled gesture fires."""

    path: str
    gesture: str
    bundled: str
    start: float = 0.0
    """Where the take begins in its file, in seconds."""


@dataclass(frozen=True)
class TeachResult(TakeScore):
    """Each recording is scored by a head that has not learnt from it."""

    audience: str
    """Whom the score is for: "known people" or "new people"."""
    false_events: int
    """Those in the recordings of `none`, and between the takes of annotated videos."""
    none_minutes: float
    missed: list[Outcome]
    """The takes that did not give exactly the right event."""
    collisions: list[Collision]
    advice: list[str]
    skipped: list[str]
    """A message for each recording that has no label or could not be read."""
