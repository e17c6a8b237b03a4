"""The settings of the two published methods. The other values of each are its ablations."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from msgspec import Meta

from edge_runtime.settings.checked import Checked
from edge_runtime.settings.flow import FlowSettings

CONVERGED_FLOW = FlowSettings(
    order=0.75, smoothness=100.0, radius=5, iterations=64, levels=5, median_reach=0
)
FlowMethod = Literal["fractional", "horn-schunck", "lucas-kanade"]
FLOW_METHODS = get_args(FlowMethod)


@dataclass(frozen=True)
class PaperSettings(Checked):
    """The two-stream network of Yu et al., on mosaics of keyframes."""

    preset: str = field(default="paper", init=False)
    keyframes: Annotated[int, Meta(ge=2, le=12)] = 5
    keyframe_pixels: Annotated[int, Meta(ge=16, le=256)] = 180
    keyframe_method: Literal["clusters", "k-means", "even", "equal-motion"] = "clusters"
    flow_pixels: Annotated[int, Meta(ge=32, le=480)] = 180
    """The side of the square picture on which flow is solved."""
    flow_method: FlowMethod = "fractional"
    flow: FlowSettings = CONVERGED_FLOW
    streams: Literal["appearance+motion", "appearance", "motion"] = "appearance+motion"
    blocks: Annotated[int, Meta(ge=1, le=5)] = 3
    attention: Literal["se", "none"] = "se"

    @property
    def input_shapes(self) -> dict[str, tuple[int, ...]]:
        shape = self.keyframe_pixels, self.keyframes * self.keyframe_pixels, 3
        return dict.fromkeys(self.streams.split("+"), shape)


@dataclass(frozen=True)
class C3dSettings(Checked):
    """The CBAM-C3D of Liu et al., on stacks of keyframes."""

    preset: str = field(default="c3d", init=False)
    keyframes: Annotated[int, Meta(ge=2, le=32)] = 16
    keyframe_pixels: Annotated[int, Meta(ge=32, le=224)] = 112
    """The side of the crop that the network sees."""
    keyframe_method: Literal["extrema", "largest"] = "extrema"
    streams: Literal["colour+depth", "colour", "depth", "flow"] = "colour+depth"
    fusion: Literal["series", "average"] = "series"
    attention: Literal["cbam", "none"] = "cbam"
    width: Annotated[int, Meta(ge=2, le=64)] = 64
    """The filters of the first convolution. Every other layer grows with it."""

    @property
    def frame_pixels(self) -> int:
        """The side of the picture that the crop is taken from: 240 for a crop of 112."""
        return round(self.keyframe_pixels * 240 / 112)

    @property
    def input_shapes(self) -> dict[str, tuple[int, ...]]:
        size = self.keyframes, self.keyframe_pixels, self.keyframe_pixels
        return {name: (*size, 1 if name == "depth" else 3) for name in self.streams.split("+")}


Published = PaperSettings | C3dSettings
