"""What the plans of all presets share: labels, and examples in three splits. Needs no Keras."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from edge_calibration.data.dataset import Clip
from edge_calibration.data.splits import hold_out
from edge_runtime.model.card import NONE
from edge_runtime.settings import AnySettings
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError
from edge_train.options import Options

VALIDATION_SHARE = 0.2
HELD_OUT_SHARE = 0.6
"""The share of the steps taken before borrowed validation clips go back into training."""
MOST_LABELS = 1000


class Labelled(Protocol):
    @property
    def clip(self) -> Clip: ...
    @property
    def label(self) -> str: ...


S = TypeVar("S", bound=AnySettings)
E = TypeVar("E", bound=Labelled)


@dataclass(frozen=True)
class Outline(ABC, Generic[S, E]):
    settings: S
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
        clips = {one.clip for one in self.test} if "test" in self.drawn else set()
        return tuple(sorted(digest for clip in clips if (digest := clip.digest())))

    @abstractmethod
    def inputs(self, example: E) -> Inputs:
        """What the network is given when `example` is scored."""

    @abstractmethod
    def digest(self) -> str:
        """Equal for two plans only if they train the same model."""

    @abstractmethod
    def description(self) -> str:
        """How it trains, in a sentence or two."""


def with_test_split(clips: list[Clip], options: Options) -> list[Clip]:
    if not options.test_share:
        return clips
    if any(clip.split == "test" for clip in clips):
        raise GestureError("it has a test split already. Leave out --test-share.")
    return hold_out(clips, "test", options.test_share, options.seed, options.by_clip)


def divide(
    clips: list[Clip], examples: Sequence[Sequence[E]], labels: Sequence[str], options: Options
) -> tuple[list[E], list[E], list[E], set[str]]:
    """Each clip's `examples` as training, validation and test, and the splits that were drawn."""
    drawn = {"test"} if options.test_share else set()
    if not any(clip.split == "val" for clip in clips):
        share = VALIDATION_SHARE / (1 - options.test_share)
        clips = hold_out(clips, "val", share, options.seed, options.by_clip)
        drawn.add("validation")
    splits: dict[str, list[E]] = {"train": [], "val": [], "test": []}
    for clip, its_examples in zip(clips, examples, strict=True):
        splits[clip.split or "train"] += its_examples
    if unknown := sorted({one.label for one in splits["val"] + splits["test"]} - set(labels)):
        raise GestureError(f"{unknown[0]} has no clips to train on. Move some to train.")
    if not splits["val"]:
        raise GestureError("one stream leaves nothing to validate on. Add a second.")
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
