"""How well clips were classified."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from edge_calibration.metrics.intervals import binomial_interval


@dataclass(frozen=True)
class ClipScore:
    clips: int
    accuracy: float
    mean_recall: float
    """Accuracy with every label counting alike, however many clips it has."""
    recall: dict[str, float]
    confusion: dict[str, dict[str, int]]
    """For each true label, how often each answer was given."""
    accuracy_interval: tuple[float, float]
    """The exact 95% interval."""


def score_clips(truths: Sequence[str], answers: Sequence[str]) -> ClipScore:
    pairs, counts = Counter(zip(truths, answers, strict=True)), Counter(truths)
    confusion: dict[str, dict[str, int]] = {}
    for (truth, answer), count in sorted(pairs.items()):
        confusion.setdefault(truth, {})[answer] = count
    recall = {label: pairs[label, label] / counts[label] for label in confusion}
    right, clips = sum(pairs[label, label] for label in counts), len(truths)
    interval = binomial_interval(right, clips)
    return ClipScore(clips, right / clips, fmean(recall.values()), recall, confusion, interval)
