"""The settings of the `edge` preset."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from edge_runtime.settings.checked import Checked
from edge_runtime.settings.flow import FlowSettings

SETTLE_SECONDS, POSE_SETTLE_SECONDS = 0.5, 0.7


@dataclass(frozen=True)
class Settings(Checked):
    """How frames become the network's two mosaics."""

    preset: str = field(default="edge", init=False)
    frames_per_second: Annotated[float, Meta(ge=1.0, le=60.0)] = 15.0
    """The analysis rate. Faster sources are subsampled to it."""
    window_seconds: Annotated[float, Meta(ge=0.3, le=10.0)] = 2.0
    """How much video the network sees at once."""
    settle_seconds: Annotated[float, Meta(ge=0.2, le=2.0)] = SETTLE_SECONDS
    """How long the network keeps running once everything is still. A held pose needs longer."""
    looks_twice: bool = False
    """Whether even a sure swipe waits for a second look, since it may begin a wave or a circle."""
    flow_pixels: Annotated[int, Meta(ge=32, le=480, multiple_of=4)] = 72
    """The short side of the picture on which flow is solved."""
    keyframes: Annotated[int, Meta(ge=2, le=12)] = 5
    keyframe_pixels: Annotated[int, Meta(ge=16, le=256, multiple_of=16)] = 32
    """The side of each square keyframe in a mosaic."""
    steady_rate: bool = True
    """Whether subsampling keeps the analysis rate on average, from a source at any faster rate."""
    removes_bands: bool = True
    """Whether each row of the picture may have its own change of exposure."""
    fine_flow_share: Annotated[float, Meta(ge=0.0, le=1.0)] = 0.25
    """Change within this share of the picture has its flow solved at twice the size."""
    recency: Annotated[float, Meta(ge=0.0, le=5.0)] = 0.7
    """Motion counts for 1/e as much toward keyframes after 1/`recency` seconds."""
    hand_tiles: bool = True
    """Whether appearance keyframes follow the hand, in local contrast, or show the whole crop."""
    context: bool = False
    """Whether the network also gets a timeline and a wide view, as the bundled model does."""
    flow: FlowSettings = field(default_factory=FlowSettings)
