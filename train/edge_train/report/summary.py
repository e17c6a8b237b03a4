"""What `train` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge_calibration.metrics.take_scores import TakeScore


@dataclass(frozen=True)
class Score:
    """How the network did on clips that it had not learnt from."""

    clips: int
    accuracy: float
    mean_recall: float
    audience: str
    """Whom the score is for, such as "new people" or "known people"."""
    division: str
    """How the clips were split, such as "split 60/20/20 by clip"."""
    events: "TakeScore | None" = None
    """How its takes did as `run` would play them, if the model gives events."""

    def sentence(self, split: str) -> str:
        events = f" Played as `run` would, {self.events}." if self.events else ""
        return (
            f"The {split} accuracy is {self.accuracy:.1%} on {self.clips} clips, "
            f"for {self.audience} ({self.division}).{events}"
        )


@dataclass(frozen=True)
class TrainingResult:
    run: Path
    """The folder to give to `export`."""
    report: Path
    labels: tuple[str, ...]
    scores: dict[str, Score]
    """For "validation", and for "test" if there are test clips."""
    advice: list[str]
    skipped: list[str]
    """A message for each clip that could not be used."""
    refusal: str | None = None
    """Why the network is of no use. `train` raises this, and never returns it."""
