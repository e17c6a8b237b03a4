"""What the renderer knows about a window, measured in the pictures that the network is shown."""

import numpy as np

from edge_runtime.features import FrameFeatures, scene
from edge_runtime.features.mosaics import Layout
from edge_runtime.support.arrays import Doubles, Floats
from edge_train.synthetic.film import Landmarks
from edge_train.synthetic.scene.figure import JOINTS

PERSON = "head_seen", "head_x", "head_y", "head_size", "facing", "hand_seen", "hand_x", "hand_y"
"""What is known of the person in the scene. Places and sizes are shares of its side."""
FINGERTIPS = slice(-4, None)
HAND_VALUES = 3 + 3 * (len(JOINTS) - 1) + 5
"""A hand's place and size in its tile, each joint's offset, and how far each finger reaches."""
STROKE_VALUES = 4
"""The hand's place in a motion tile at the end of the span, and its way there."""
CLEAR_PIXELS = 8
"""The length in a tile from which a hand's shape can be seen."""


class Truths:
    """The landmarks of a take's frames."""

    def __init__(self, landmarks: dict[float, Landmarks], features: FrameFeatures) -> None:
        self._times, self._frames = np.array(list(landmarks)), list(landmarks.values())
        self._features = features
        self._height, self._width = features.pictures.shape[1:]

    def at(self, seconds: float) -> Landmarks:
        return self._frames[max(int(self._times.searchsorted(seconds, "right")) - 1, 0)]

    def person(self, layout: Layout) -> Floats:
        truth = self.at(self._features.times[layout.keyframes[-1]])
        view = scene.view_around(layout.crop, (self._height, self._width))
        in_picture = np.array([[truth.head_x, truth.head_y], [truth.hand_x, truth.hand_y]])
        pixels = in_picture * (self._width, self._height) - 0.5
        head, hand = in_scene = ((pixels - view[:, 2]) / view[0, 0] + 0.5) / scene.SIDE
        head_seen, hand_seen = (np.abs(np.hstack([in_picture, in_scene]) - 0.5) < 0.5).all(axis=1)
        size = truth.head_size * self._height / view[0, 0] / scene.SIDE
        known = head_seen and size > 0, *head, size, truth.facing, hand_seen, *hand
        return np.array(known, np.float32)

    def hands_and_strokes(self, layout: Layout, tile_pixels: int) -> tuple[Floats, Floats]:
        """A row for each keyframe, about the hand that is nearest to the middle of its tile.

        A hand's row is whether it is in the tile, whether it is clear, and `HAND_VALUES`.
        A stroke's is whether the hand is in the crop, and `STROKE_VALUES`.
        """
        assert layout.views is not None
        truths = [self.at(seconds) for seconds in self._features.times[layout.keyframes]]
        joints = np.array([one.joints for one in truths]) * (self._height / 2)
        sizes = np.array([one.hand_sizes for one in truths]) * (self._height / 2)
        middles, centres = joints[..., :2].mean(axis=2), layout.views[:, :, 2]
        spans = np.arange(len(centres))
        nearest = np.square(middles[1:] - centres[:, None]).sum(axis=2).argmin(axis=1)
        before, after = middles[spans, nearest], middles[spans + 1, nearest]
        joints, size = joints[spans + 1, nearest], sizes[spans + 1, nearest]
        in_view = (np.abs(2 * after / (self._width, self._height) - 0.5) < 0.5).all(axis=1)

        to_tile, side = _inverse(layout.views[0])
        place, offsets = (after - centres) @ to_tile, joints[:, 1:] - joints[:, :1]
        offsets[..., :2] = offsets[..., :2] @ to_tile * side
        offsets /= size[:, None, None]
        seen = in_view & (np.abs(place) < 0.45).all(axis=1)
        clear = seen & (size * min(tile_pixels / side, 2) > CLEAR_PIXELS)
        reach = 8 * np.linalg.norm(offsets[:, -5:], axis=2) - 3
        shape = 3 * offsets.reshape(len(spans), -1)
        hands = np.column_stack([seen, clear, 4 * place, np.log(2 * size / side), shape, reach])

        to_crop, _ = _inverse(layout.placement)
        place, way = (after - layout.placement[:, 2]) @ to_crop, (after - before) @ to_crop
        inside = in_view & (np.abs(place) < 0.55).all(axis=1)
        strokes = np.column_stack([inside, 3 * place, 4 * way.clip(-1, 1)])
        return hands.astype(np.float32), strokes.astype(np.float32)

    def shows_palm(self, seconds: float) -> bool:
        """Whether one open hand is up and still, as it often is before or after another gesture."""
        now, before = self.at(seconds), self.at(seconds - 0.25)
        joints = now.joints[..., :2] / now.hand_sizes[:, None, None]
        raised = joints[:, :1, 1] - joints[:, FINGERTIPS, 1]
        breadth = np.linalg.norm(joints[:, 1] - joints[:, 2], axis=1)
        shown = (raised.mean(axis=1) > 0.28) & (raised.min(axis=1) > 0.1) & (breadth > 0.16)
        moved = np.linalg.norm(now.joints[0, 0, :2] - before.joints[0, 0, :2]) / now.hand_sizes[0]
        low = 0 < 1.8 * now.head_size < now.hand_y - now.head_y
        return bool(shown[0] and not shown[1] and moved < 0.4 and not low)


def _inverse(view: Doubles) -> tuple[Doubles, float]:
    """What takes rows of offsets in flow pixels into a tile, and that tile's side."""
    (a, b), (c, d) = view[:, :2]
    return np.array([[d, -c], [-b, a]]) / (a * d - b * c), float(np.sqrt(a * d - b * c))
