"""What the shipped weights learn from, and for how long."""

from dataclasses import dataclass
from pathlib import Path

from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.settings.edge import POSE_SETTLE_SECONDS
from edge_train.synthetic.motions.on_request import POSES
from edge_train.synthetic.recipes import COMMANDS, WIDE

SETTINGS = Settings(
    window_seconds=2.8, settle_seconds=POSE_SETTLE_SECONDS, looks_twice=True, context=True
)
LEAST_MOTION = 0.005
LABELS = tuple(sorted(COMMANDS.labels()))
POSED = tuple(sorted({motion.label for motion in POSES}))
QUIET = LABELS.index(NONE)
WORDS = tuple(sorted(WIDE.labels()))
"""Every motion that has a name. Telling them all apart keeps the features general."""
TWINS = WIDE.mirrored_labels()


@dataclass(frozen=True)
class StarterPlan:
    """Each round takes in new shards of windows, and then trains on the latest ones."""

    start: Path | None = None
    """Earlier weights, whose first layers are kept. Without them it needs far more rounds."""
    seed: int = 120
    rounds: int = 378
    steps_per_round: int = 100
    batch_size: int = 32
    """In windows, each of which comes as two copies."""
    learning_rate: float = 1.5e-3
    dropout: float = 0.05
    agreement: float = 0.5
    """The weight of the loss for disagreement between a window's two copies."""
    windows_per_shard: int = 1024
    shards_per_round: int = 1
    kept_rounds: int = 60
    """A shard takes 100 MB of disk, and is deleted after this many rounds."""

    def shards(self, number: int) -> range:
        """Those that round `number` trains on."""
        first = max(number + 1 - self.kept_rounds, 0)
        return range(first * self.shards_per_round, (number + 1) * self.shards_per_round)
