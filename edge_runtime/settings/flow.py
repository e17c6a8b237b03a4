"""The settings of the optical flow."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from edge_runtime.settings.checked import Checked


@dataclass(frozen=True)
class FlowSettings(Checked):
    """The fractional Horn-Schunck solver. The defaults are the `edge` preset's."""

    order: Annotated[float, Meta(ge=0.25, le=2.0)] = 0.5
    """Alpha in Yu et al.'s equation 6. Order 1 is Horn-Schunck."""
    smoothness: Annotated[float, Meta(ge=0.1, le=1e5)] = 50.0
    """Lambda in equation 6, for grey levels from 0 to 255."""
    radius: Annotated[int, Meta(ge=1, le=16)] = 2
    """Stencil taps on each side. The operator is fractional only within this reach."""
    iterations: Annotated[int, Meta(ge=1, le=10_000)] = 4
    """Relaxation sweeps after each warp."""
    levels: Annotated[int, Meta(ge=1, le=10)] = 4
    """Pyramid levels, at most. Each doubles the motion that can be followed."""
    warps: Annotated[int, Meta(ge=1, le=20)] = 1
    """Linearisations at full size."""
    coarse_warps: Annotated[int, Meta(ge=1, le=20)] = 2
    """Linearisations at each smaller level, where they are cheap."""
    median_reach: Annotated[int, Meta(ge=0, le=2)] = 2
    """Pixels that the median filter after each warp spans to either side. 0 turns it off."""


ACCURATE_FLOW = FlowSettings(smoothness=70.0, radius=3, iterations=12, warps=2)
