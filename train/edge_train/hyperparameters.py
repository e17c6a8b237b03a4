"""How each preset trains by default."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from edge_calibration.windows.examples import MOTION_FLOOR
from edge_train.synthetic.recipes import COMMANDS, Recipe

STARTER = Path(__file__).with_name("shipped") / "starter.npz"
"""The bundled model's weights, from which users' models start too."""
SMALL_SET_STEPS = 2500
STEPS_PER_DECAY = 3000


@dataclass(frozen=True)
class RenderedMix:
    """The part of each batch that is rendered as training goes."""

    recipe: Recipe
    share: float
    takes_per_step: float
    kept: int
    """How many of the latest takes are drawn from. Each holds about 3 MB."""


@dataclass(frozen=True)
class Hyperparameters:
    optimiser: Literal["Adam", "AdamW", "SGD"]
    learning_rate: float
    batch_size: int
    epochs: int
    decay: Literal["none", "cosine", "step"] = "cosine"
    """A step decay divides the learning rate by ten after every `STEPS_PER_DECAY`."""
    fewest_steps: int = 1
    small_set_epochs: int = 0
    """A small data set gains from this many passes, for up to `SMALL_SET_STEPS`."""

    # For `edge`.
    dropout: float = 0.3
    initial_weights: Path | None = None
    rendered: RenderedMix | None = None
    soft_targets: bool = False
    """Whether rendered windows are taught the bundled model's answers."""
    motion_floor: float = MOTION_FLOOR

    # For `paper` and `c3d`.
    copies: int = 1
    """How many forms of each clip an epoch holds."""
    crops_anywhere: bool = False
    """Whether c3d's crops come from the whole picture, or from around the hand."""
    width: int = 64

    def steps(self, examples: int) -> int:
        usual, small_set = (
            math.ceil(epochs * self.copies * examples / self.batch_size)
            for epochs in (self.epochs, self.small_set_epochs)
        )
        return max(self.fewest_steps, usual, min(small_set, SMALL_SET_STEPS))


EDGE = Hyperparameters(
    "AdamW",
    1.5e-3,
    batch_size=32,
    epochs=96,
    fewest_steps=600,
    small_set_epochs=384,
    initial_weights=STARTER,
)
FROM_SCRATCH = replace(EDGE, learning_rate=3e-3, fewest_steps=900, initial_weights=None)
KEEP_BUNDLED = replace(
    EDGE,
    learning_rate=1e-3,
    batch_size=56,
    fewest_steps=1200,
    dropout=0.15,
    rendered=RenderedMix(COMMANDS, share=32 / 56, takes_per_step=0.6, kept=400),
    soft_targets=True,
)
"""A batch has as many recorded windows as `EDGE`'s, since the trunk must learn fingers again."""
SHORT = {
    "paper": Hyperparameters("Adam", 1e-3, batch_size=8, epochs=12, fewest_steps=450, copies=4),
    "c3d": Hyperparameters("Adam", 1e-3, batch_size=16, epochs=60, fewest_steps=700, width=8),
}
PUBLISHED = {
    "paper": Hyperparameters("Adam", 1e-3, batch_size=2, epochs=500, decay="none", copies=4),
    "c3d": Hyperparameters("SGD", 1e-2, 16, epochs=101, decay="step", crops_anywhere=True),
}
