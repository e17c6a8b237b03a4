"""What a user may ask of a training run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Options:
    preset: str = "edge"
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the preset's settings. Some are taken from the clips otherwise."""
    seed: int = 0
    steps: int | None = None
    test_share: float = 0.0
    by_clip: bool = False
    from_scratch: bool = False
    keep_bundled: bool = False
    """Add the clips' gestures to the bundled ones."""
    as_published: bool = False
    """A paper's own schedule and width, not those that suit a CPU."""
    name: str = "the data set"
    """What messages call the clips."""
