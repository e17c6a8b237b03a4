"""What `train` returns."""

from dataclasses import dataclass
from pathlib import Path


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

    def sentence(self, split: str) -> str:
        return (
            f"The {split} accuracy is {self.accuracy:.1%} on {self.clips} clips, "
            f"for {self.audience} ({self.division})."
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
