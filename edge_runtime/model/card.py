"""What a model file says about itself."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec

from edge_runtime.settings import PRESETS, AnySettings, Settings
from edge_runtime.support.errors import GestureError

FORMAT_VERSION = 3
_FORMAT_2: dict[str, Any] = {"hand_tiles": False}
_FORMAT_1 = _FORMAT_2 | {
    "steady_rate": False, "removes_bands": False, "fine_flow_share": 0.0, "recency": 0.0
}  # fmt: skip
_OLDER_FORMATS = {1: _FORMAT_1, 2: _FORMAT_2}
"""What an `edge` model of an older format has for the settings that its file does not name."""
NONE = "none"
"""The label that means "no command"."""


def even_thresholds(labels: Iterable[str]) -> dict[str, float]:
    """The thresholds of a model that has not been calibrated."""
    return {label: 0.5 for label in labels if label != NONE}


class _StoredCard(msgspec.Struct):
    labels: tuple[str, ...]
    settings: dict[str, Any]
    thresholds: dict[str, float]
    least_motion: float
    test_clips: tuple[str, ...] = ()
    learnt_clips: tuple[str, ...] = ()
    on_request: tuple[str, ...] = ()


@dataclass(frozen=True)
class ModelCard:
    labels: tuple[str, ...]
    settings: AnySettings
    thresholds: dict[str, float]
    """The score at which each gesture fires."""
    least_motion: float = 0.0
    """A window with less motion than this, as `Activity.total`, is not shown to the network."""
    test_clips: tuple[str, ...] = ()
    """A digest of each clip that training drew by chance for testing."""
    learnt_clips: tuple[str, ...] = ()
    """A digest of each clip that it learnt from. Older files have none."""
    on_request: tuple[str, ...] = ()
    """The gestures that fire only when they are asked for by name."""

    def __post_init__(self) -> None:
        if set(self.thresholds) != set(self.labels) - {NONE}:
            raise ValueError("Each gesture needs a threshold.")
        if not all(0 < threshold <= 1 for threshold in self.thresholds.values()):
            raise ValueError("Thresholds lie between 0 and 1.")

    def require_live(self) -> Settings:
        """The settings of a model that spots gestures in untrimmed video. Any other is refused."""
        if not isinstance(self.settings, Settings):
            raise GestureError(
                f"a {self.settings.preset} model classifies trimmed clips, and cannot find "
                "gestures in longer video. Use `classify`, or train with --preset edge."
            )
        return self.settings

    def keeping(self, other: "ModelCard", recorded: Collection[str]) -> "ModelCard":
        """With the gestures of `other` as they were. One that was `recorded` needs no request."""
        on_request = tuple(one for one in other.on_request if one not in recorded)
        return replace(self, thresholds=self.thresholds | other.thresholds, on_request=on_request)

    def to_json(self, **extra: object) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self), **extra}, indent=1)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "ModelCard":
        if fields["format"] > FORMAT_VERSION:
            raise GestureError(
                f"it has format {fields['format']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade edge-gesture."
            )
        stored = msgspec.convert(fields, _StoredCard)
        changes = dict(stored.settings)
        if changes["preset"] == "edge":
            changes |= _OLDER_FORMATS.get(fields["format"], {})
        settings = PRESETS[changes.pop("preset")].changed(changes)
        values: dict[str, Any] = {**msgspec.structs.asdict(stored), "settings": settings}
        return cls(**values)
