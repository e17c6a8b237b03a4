"""The two trainings behind the shipped weights."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from edge_runtime.settings import Settings
from edge_train.hyperparameters import PRETRAINED, STARTER
from edge_train.synthetic.recipes import COMMANDS, WIDE, Recipe


@dataclass(frozen=True)
class Stage:
    """Each round adds one shard of new takes, and then trains on the latest shards."""

    name: str
    recipe: Recipe
    settings: Settings
    seed: int
    initial_weights: Path | None
    output: Path
    learning_rate: float
    rounds: int
    steps_per_round: int = 300
    takes_per_shard: int = 500
    first_shards: int = 8
    context_steps: int = 4000
    """The context branch is small, so it first learns alone at a tenth of the cost a step."""
    frozen: tuple[str, ...] = ()
    """Blocks that the rounds leave as they are. The first ones are the dearest to train."""
    least_motion: float = 0.01

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(self.recipe.labels()))


TRUNK = Stage("trunk", WIDE, Settings(), 1000, None, PRETRAINED, 3e-3, rounds=40)
BUNDLED = Stage(
    "bundled",
    COMMANDS,
    Settings(window_seconds=2.8, context=True),
    seed=120,
    initial_weights=PRETRAINED,
    output=STARTER,
    learning_rate=1.5e-3,
    rounds=37,
    frozen=("appearance1", "motion1", "scene1", "scene2", "scene3"),
)
