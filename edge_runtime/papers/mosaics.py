"""The `paper` preset's inputs: keyframes of the pictures and of their flows, each in a row."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from edge_runtime.features.keyframes import equal_motion_cuts
from edge_runtime.papers.clustering import clustered_keyframes
from edge_runtime.papers.flows import colour_wheel, optical_flow
from edge_runtime.papers.frames import evenly, greys, resized, signed, squares
from edge_runtime.settings import PaperSettings
from edge_runtime.sources import Recording
from edge_runtime.support.arrays import Floats, Image, Indices, Inputs


class Keyframes(NamedTuple):
    pictures: Image
    """(N, H, W, 3): all that there were to choose from."""
    chosen: Indices

    def mosaic(self, side: int) -> Image:
        return np.hstack(list(resized(self.pictures[self.chosen], side)))


def paper_mosaics(recording: Recording, settings: PaperSettings) -> Inputs:
    streams = paper_keyframes(recording, settings)
    side = settings.keyframe_pixels
    return {name: signed(streams[name].mosaic(side)) for name in settings.input_shapes}


def paper_keyframes(recording: Recording, settings: PaperSettings) -> dict[str, Keyframes]:
    """Chosen separately for each stream. Flow number n leads from picture n to the next."""
    pictures = squares(recording.frames(), max(settings.flow_pixels, settings.keyframe_pixels))
    wheels, speeds = [], []
    for first, second in pairwise(greys(resized(pictures, settings.flow_pixels))):
        flow = optical_flow(first, second, settings.flow_method, settings.flow)
        wheels.append(colour_wheel(flow))
        speeds.append(np.hypot(flow[..., 0], flow[..., 1]).sum())
    return {
        name: Keyframes(stream, _choose(stream, np.array([0, *speeds], np.float32), settings))
        for name, stream in (("appearance", pictures), ("motion", np.stack(wheels)))
    }


def _choose(pictures: Image, speeds: Floats, settings: PaperSettings) -> Indices:
    count, method = settings.keyframes, settings.keyframe_method
    if method == "equal-motion":
        cuts = equal_motion_cuts(speeds, (np.arange(count) + 0.5) / count)
        return np.minimum(cuts.astype(np.intp), len(pictures) - 1)
    if method == "even" or len(pictures) <= count:
        return evenly(len(pictures), count)
    return clustered_keyframes(pictures, count, seeded=method == "clusters")
