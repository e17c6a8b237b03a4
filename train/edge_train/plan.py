"""All that decides a training run: its settings, hyperparameters and examples. Needs no Keras."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from edge_calibration.data.clips import Clip, digests
from edge_calibration.data.splits import hold_out
from edge_runtime.model.card import NONE
from edge_runtime.settings import AnySettings, C3dSettings, Settings
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError
from edge_train.hyperparameters import PUBLISHED, STEPS_PER_DECAY, Hyperparameters

VALIDATION_SHARE = 0.2
HELD_OUT_SHARE = 0.6
"""The share of the steps taken before borrowed validation clips go back into training."""
MOST_LABELS = 1000


class Labelled(Protocol):
    """An example of any preset."""

    @property
    def clip(self) -> Clip: ...
    @property
    def label(self) -> str: ...
    @property
    def key(self) -> object:
        """Equal for two examples only if they teach the same."""

    def inputs(self, settings: Any) -> Inputs:
        """What the network is given when this example is scored."""


S = TypeVar("S", bound=AnySettings)
E = TypeVar("E", bound=Labelled)


@dataclass(frozen=True)
class TrainingPlan(Generic[S, E]):
    settings: S
    hyperparameters: Hyperparameters
    labels: tuple[str, ...]
    train: list[E]
    validation: list[E]
    test: list[E] = field(default_factory=list)
    learn_validation: bool = False
    """Whether validation clips were only borrowed from training, and go back once scored."""
    drawn: Collection[str] = ()
    """The splits that were drawn by chance, and not given by the data set."""
    skipped: list[str] = field(default_factory=list)
    seed: int = 0
    steps: int = 0
    negatives: list[E] = field(default_factory=list)
    """Rendered non-commands, of which every `edge` batch has a few."""

    @property
    def learnt(self) -> list[E]:
        """Every example that the final model has learnt from."""
        return self.train + (self.validation if self.learn_validation else [])

    @property
    def held_out_steps(self) -> int:
        """How long the validation clips stay unseen."""
        return round(HELD_OUT_SHARE * self.steps) if self.learn_validation else self.steps

    def drawn_test_clips(self) -> tuple[str, ...]:
        """Digests for the model's card, by which `eval` and `calibrate` find a drawn split."""
        return digests(one.clip for one in self.test) if "test" in self.drawn else ()

    def learning_rate(self, step: int) -> float:
        """A cosine decay has a warm-up, and restarts lower when the validation clips join in."""
        peak, decay = self.hyperparameters.learning_rate, self.hyperparameters.decay
        if decay != "cosine":
            return peak * (0.1 ** (step // STEPS_PER_DECAY) if decay == "step" else 1)
        restart = self.held_out_steps
        start, end, height = (0, restart, 1.0) if step < restart else (restart, self.steps, 0.7)
        progress = (step - start + 0.5) / (end - start)
        return peak * (height * min(10 * progress, 1) * (1 + math.cos(math.pi * progress)) / 2)

    def digest(self) -> str:
        """Equal for two plans only if they train the same model. Test clips have no part in it."""
        keys = [[one.key for one in side] for side in (self.train, self.validation, self.negatives)]
        weights = self.hyperparameters.initial_weights
        # A run may resume under an installation in another folder.
        hyperparameters = vars(self.hyperparameters) | {"initial_weights": weights and weights.name}
        whole = self.settings, hyperparameters, keys, self.learn_validation, self.seed, self.steps
        return hashlib.sha256(repr(whole).encode()).hexdigest()

    def description(self) -> str:
        """How it trains, in a sentence or two."""
        settings, chosen = self.settings, self.hyperparameters
        if isinstance(settings, Settings):
            start = chosen.initial_weights.stem if chosen.initial_weights else "random"
            return (
                f"It takes {self.steps} steps from {start} weights, at "
                f"{settings.frames_per_second:g} frames a second with a window of "
                f"{settings.window_seconds:g} s."
            )
        decay = "" if chosen.decay == "none" else f" with {chosen.decay} decay"
        used = f"{chosen.optimiser} at {chosen.learning_rate:g}{decay}"
        used += f", batch {chosen.batch_size}, {self.steps} steps"
        if isinstance(settings, C3dSettings):
            used += f", width {settings.width}, on {settings.streams}"
        if chosen != PUBLISHED[settings.preset]:
            return f"It uses a short schedule for a CPU: {used}. --as-published gives the paper's."
        whole = chosen.steps(len(self.learnt))
        changed = "" if self.steps == whole else f", but for its {whole} steps"
        return f"It uses the published schedule{changed}: {used}."


AnyPlan = TrainingPlan[Any, Any]


def with_test_split(clips: list[Clip], test_share: float, seed: int, by_clip: bool) -> list[Clip]:
    if not test_share:
        return clips
    if any(clip.split == "test" for clip in clips):
        raise GestureError("it has a test split already. Leave out --test-share.")
    return hold_out(clips, "test", test_share, seed, by_clip)


def divide(
    clips: list[Clip],
    examples: Sequence[Sequence[E]],
    labels: Sequence[str],
    test_share: float,
    seed: int,
    by_clip: bool,
) -> tuple[list[E], list[E], list[E], set[str]]:
    """Each clip's `examples` as training, validation and test, and the splits that were drawn."""
    drawn = {"test"} if test_share else set()
    if not any(clip.split == "val" for clip in clips):
        share = VALIDATION_SHARE / (1 - test_share)
        clips = hold_out(clips, "val", share, seed, by_clip)
        drawn.add("validation")
    splits: dict[str, list[E]] = {"train": [], "val": [], "test": []}
    for clip, its_examples in zip(clips, examples, strict=True):
        splits[clip.split or "train"] += its_examples
    if unknown := sorted({one.label for one in splits["val"] + splits["test"]} - set(labels)):
        raise GestureError(f"{unknown[0]} has no clips to train on. Move some to train.")
    if not splits["val"]:
        raise GestureError("one recording leaves nothing to validate on. Record a second.")
    return splits["train"], splits["val"], splits["test"], drawn


def check_labels(clips: Sequence[Clip], given: Collection[str] = ()) -> tuple[str, ...]:
    """The labels that the model will have, if the training clips are enough to learn them."""
    clips = [clip for clip in clips if clip.split in ("", "train")]
    counts = Counter(label for clip in clips for label in clip.labels())
    labels = sorted({*given, *counts})
    if not 2 <= len(labels) <= MOST_LABELS or set(counts) <= {NONE}:
        raise GestureError(
            f"training takes 2 to {MOST_LABELS} labels, and the usable clips have {len(counts)}. "
            f"A label is a gesture's name, or {NONE} for ordinary activity."
        )
    for clip in clips:
        if lone := [label for label in clip.labels() if counts[label] == 1 and label != NONE]:
            raise GestureError(
                f"{lone[0]} has one usable take to train on ({clip}). Record at least two, "
                "and about ten for good results."
            )
    return tuple(labels)
