"""Everything that decides a model's features, as one frozen value that travels with the model."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from edge_runtime.errors import GestureError


def _check_ranges(settings: object, **ranges: tuple[float, float]) -> None:
    """Refuse a value outside its range, or a fraction where the range is of whole numbers."""
    for name, (low, high) in ranges.items():
        value, whole = getattr(settings, name), isinstance(low, int)
        if not isinstance(value, int if whole else (int, float)) or not low <= value <= high:
            kind = "a whole number" if whole else "a number"
            raise GestureError(f"{name} must be {kind} from {low} to {high}, not {value!r}.")


@dataclass(frozen=True)
class FlowSettings:
    """The fractional Horn-Schunck solver. The defaults are the `edge` preset's."""

    order: float = 0.5
    """Alpha in Yu et al.'s equation 6. Order 1 is Horn-Schunck."""
    smoothness: float = 50.0
    """Lambda in equation 6, for grey levels from 0 to 255."""
    radius: int = 2
    """Stencil taps on each side. The operator is fractional only within this reach."""
    iterations: int = 4
    """Relaxation sweeps after each warp."""
    levels: int = 4
    """Pyramid levels, at most. Each doubles the motion that can be followed."""
    warps: int = 1
    """Linearisations at full size."""
    coarse_warps: int = 2
    """Linearisations at each smaller level, where they are cheap."""
    median_reach: int = 2
    """Pixels that the median filter after each warp spans to either side. 0 turns it off."""

    def __post_init__(self) -> None:
        _check_ranges(
            self,
            order=(0.25, 2.0),
            smoothness=(0.1, 1e5),
            radius=(1, 16),
            iterations=(1, 10_000),
            levels=(1, 10),
            warps=(1, 20),
            coarse_warps=(1, 20),
            median_reach=(0, 2),
        )


ACCURATE_FLOW = FlowSettings(smoothness=70.0, radius=3, iterations=12, warps=2)


@dataclass(frozen=True)
class Settings:
    """How frames become the network's two mosaics. The defaults are the `edge` preset."""

    preset: str = "edge"
    frames_per_second: float = 15.0
    """The analysis rate. Faster sources are thinned to it."""
    window_seconds: float = 2.0
    """How much of a stream the network sees at once."""
    flow_pixels: int = 72
    """The short side of the picture on which flow is solved."""
    keyframes: int = 5
    keyframe_pixels: int = 32
    """The side of each square keyframe in a mosaic."""
    flow: FlowSettings = FlowSettings()

    def __post_init__(self) -> None:
        if self.preset not in ("edge", "paper"):
            raise GestureError(f"preset must be edge or paper, not {self.preset!r}.")
        _check_ranges(
            self,
            frames_per_second=(1.0, 60.0),
            window_seconds=(0.3, 10.0),
            flow_pixels=(32, 480),
            keyframes=(2, 12),
            keyframe_pixels=(16, 256),
        )
        if self.preset == "edge" and self.keyframe_pixels % 16:
            raise GestureError(
                f"keyframe_pixels must be a multiple of 16, not {self.keyframe_pixels}."
            )
        if self.flow_pixels % 4:
            raise GestureError(f"flow_pixels must be a multiple of 4, not {self.flow_pixels}.")

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """A copy with `changes` made. Those to the flow are nested: `{"flow": {"order": 1}}`."""
        flow = changes.get("flow", {})
        if not isinstance(flow, Mapping):
            raise GestureError("flow is a group of settings. Name one, such as flow.order.")
        for given, group in ((changes, Settings), (flow, FlowSettings)):
            known = [field.name for field in fields(group)]
            if unknown := sorted(set(given) - set(known)):
                raise GestureError(f"{unknown[0]} is not a setting. Use {', '.join(known)}.")
        return replace(self, **{**changes, "flow": replace(self.flow, **flow)})


PRESETS = {
    "edge": Settings(),
    "paper": Settings(
        preset="paper",
        frames_per_second=30.0,
        flow_pixels=180,
        keyframe_pixels=180,
        flow=FlowSettings(
            order=0.75, smoothness=100.0, radius=8, iterations=40, levels=5, median_reach=0
        ),
    ),
}
