"""The `c3d` preset's inputs: the same keyframes of colour and of depth, and a crop of them."""

from contextlib import nullcontext
from itertools import pairwise
from typing import Literal, NamedTuple

import cv2
import numpy as np

from edge_runtime.flow import ACCURATE_FLOW, fractional_flow
from edge_runtime.papers.depth import hand_masks
from edge_runtime.papers.differences import extremum_keyframes, largest_keyframes
from edge_runtime.papers.flows import colour_wheel
from edge_runtime.papers.frames import evenly, greys, signed, squares
from edge_runtime.settings import C3dSettings
from edge_runtime.sources import Recording
from edge_runtime.support.arrays import Image, Indices, Inputs
from edge_runtime.support.errors import GestureError, error_context

MOST_LENGTH_RATIO = 1.25
"""Colour and depth may differ this much in their number of frames."""


class Stacks(NamedTuple):
    pictures: dict[str, Image]
    """(keyframes, side, side, channels) for each stream."""
    corner: Indices
    """The top and left of the crop that holds the most change."""

    def cropped(self, side: int, corner: Indices | None = None) -> Inputs:
        top, left = self.corner if corner is None else corner
        return {
            name: signed(stack[:, top : top + side, left : left + side])
            for name, stack in self.pictures.items()
        }


class Views(NamedTuple):
    """Every frame of a clip, in the forms that the settings call for."""

    colour: Image | None
    depth: Image | None
    hand: Image
    """Grey, and black but for the hand if there is depth to find it by."""


def streams_of(recording: Recording) -> Literal["colour+depth", "colour", "depth"]:
    """What a recording holds."""
    if recording.depth:
        return "colour+depth"
    return "depth" if recording.is_depth() else "colour"


def c3d_stacks(recording: Recording, settings: C3dSettings) -> Stacks:
    return stacks_of(read_views(recording, settings), settings)


def stacks_of(views: Views, settings: C3dSettings) -> Stacks:
    chosen, pictures = keyframes_of(views, settings), {}
    if views.colour is not None:
        pictures["colour"] = views.colour[chosen]
    if views.depth is not None:
        pictures["depth"] = views.depth[chosen, ..., None]
    if settings.streams == "flow":
        pairs = {k: views.hand[k : k + 2] for k in chosen}
        flows = {k: fractional_flow(a, b, ACCURATE_FLOW) for k, (a, b) in pairs.items()}
        pictures = {"flow": np.stack([colour_wheel(flows[k]) for k in chosen])}
    return Stacks(pictures, _busiest_corner(views.hand, settings.keyframe_pixels))


def keyframes_of(views: Views, settings: C3dSettings) -> Indices:
    choose = extremum_keyframes if settings.keyframe_method == "extrema" else largest_keyframes
    return choose(views.hand, settings.keyframes)


def read_views(recording: Recording, settings: C3dSettings) -> Views:
    side, streams = settings.frame_pixels, settings.streams.split("+")
    if "depth" not in streams:
        colour = squares(recording.frames(), side)
        return Views(colour, None, greys(colour))
    if "colour" in streams and not recording.depth:
        raise GestureError(
            "this model needs depth beside colour. Give it with --depth, or in a depth column."
        )
    with error_context(recording.depth) if recording.depth else nullcontext():
        depth = greys(squares(recording.depth_frames(), side))
    if streams == ["depth"]:
        return Views(None, depth, depth * hand_masks(depth))
    colour = squares(recording.frames(), side)
    if max(len(colour), len(depth)) > MOST_LENGTH_RATIO * min(len(colour), len(depth)):
        raise GestureError(
            f"it has {len(colour)} frames and its depth has {len(depth)}. Give two recordings of "
            "the same moment at the same rate."
        )
    depth = depth[evenly(len(depth), len(colour))]
    return Views(colour, depth, greys(colour) * hand_masks(depth))


def _busiest_corner(hand: Image, side: int) -> Indices:
    change = np.zeros(hand.shape[1:], np.float32)
    for before, after in pairwise(hand):
        cv2.accumulateSquare(cv2.blur(cv2.absdiff(before, after), (5, 5)), change)
    # A bell, unlike a box, is fullest when the change is at its centre.
    nearby = cv2.GaussianBlur(change, (0, 0), side / 4, borderType=cv2.BORDER_CONSTANT)
    # People gesture in the middle of the picture, and the rest of the room lies around it.
    middle = cv2.getGaussianKernel(len(change), len(change) / 5)
    nearby = nearby * (middle @ middle.T)
    centre = np.array(np.unravel_index(nearby.argmax(), nearby.shape))
    return np.asarray(np.clip(centre - side // 2, 0, len(change) - side))
