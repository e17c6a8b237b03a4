"""What a model file says about itself."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from edge_runtime.errors import GestureError
from edge_runtime.settings import Settings

FORMAT_VERSION = 1
NONE = "none"
"""The label that means "no command"."""


@dataclass(frozen=True)
class ModelCard:
    labels: tuple[str, ...]
    settings: Settings
    thresholds: dict[str, float]
    """The score at which each gesture fires."""
    least_motion: float = 0.0
    """A window with less motion than this, as `Activity.total`, is not shown to the network."""

    def __post_init__(self) -> None:
        if set(self.thresholds) != set(self.labels) - {NONE}:
            raise ValueError("Each gesture needs a threshold.")
        if not all(0 < threshold <= 1 for threshold in self.thresholds.values()):
            raise ValueError("Thresholds lie between 0 and 1.")

    def to_json(self, **extra: object) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self), **extra}, indent=1)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "ModelCard":
        if fields["format"] > FORMAT_VERSION:
            raise GestureError(
                f"it has format {fields['format']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade edge-gesture."
            )
        settings = Settings().changed(fields["settings"])
        labels, thresholds = tuple(fields["labels"]), dict(fields["thresholds"])
        return cls(labels, settings, thresholds, float(fields["least_motion"]))
