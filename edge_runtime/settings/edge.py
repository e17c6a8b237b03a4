"""The settings of the `edge` preset."""

from dataclasses import dataclass, field

from edge_runtime.settings.checked import Checked
from edge_runtime.settings.flow import FlowSettings


@dataclass(frozen=True)
class Settings(Checked):
    """How a stream of frames becomes the network's two mosaics."""

    preset: str = field(default="edge", init=False)
    frames_per_second: float = 15.0
    """The analysis rate. Faster sources are thinned to it."""
    window_seconds: float = 2.0
    """How much of a stream the network sees at once."""
    flow_pixels: int = 72
    """The short side of the picture on which flow is solved."""
    keyframes: int = 5
    keyframe_pixels: int = 32
    """The side of each square keyframe in a mosaic."""
    steady_rate: bool = True
    """Whether thinning keeps the analysis rate on average, from a source at any faster rate."""
    removes_bands: bool = True
    """Whether each row of the picture may have its own change of light."""
    fine_flow_share: float = 0.25
    """Change within this share of the picture has its flow solved at twice the size."""
    recency: float = 0.7
    """Motion counts for 1/e as much toward keyframes after 1/`recency` seconds."""
    flow: FlowSettings = field(default_factory=FlowSettings)

    def __post_init__(self) -> None:
        self._check_ranges(
            frames_per_second=(1.0, 60.0),
            window_seconds=(0.3, 10.0),
            flow_pixels=(32, 480),
            fine_flow_share=(0.0, 1.0),
            recency=(0.0, 5.0),
            keyframes=(2, 12),
            keyframe_pixels=(16, 256),
        )
        self._check_multiples(keyframe_pixels=16, flow_pixels=4)
