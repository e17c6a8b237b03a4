"""Rendered takes, cut into labelled windows and kept on disk in shards. Needs no Keras."""

from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np

from edge_calibration.windows.augmentation import cut_window, random_variation
from edge_calibration.windows.cache import write_arrays
from edge_runtime.features import Window, mosaics, scene
from edge_runtime.features.activity import activity
from edge_runtime.features.crop import find_crop
from edge_runtime.features.frame_features import CELL
from edge_runtime.features.mosaics import Variation, lay_out
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats
from edge_train.edge.rendered import rendered_examples
from edge_train.starter.stages import Stage
from edge_train.synthetic.recipes import RenderedClip

WINDOWS_PER_SECOND, WINDOWS_PER_GESTURE = 5, 13
LEAST_HAND_SHARE, LEAST_STROKE = 0.25, 0.004
"""The motion at the hand, against all motion and as `Activity.total` measures it."""
UNKNOWN = -1
PERSON = "head_seen", "head_x", "head_y", "head_size", "facing", "hand_seen", "hand_x", "hand_y"
"""What is known of the person in each scene. Places and sizes are shares of its side."""


def write_shard(stage: Stage, number: int, file: Path) -> None:
    """Shard `number` is the same whichever process draws it."""
    cv2.setNumThreads(1)
    settings, random = stage.settings, np.random.default_rng([stage.seed, number])
    rows: list[dict[str, Any]] = []
    for take in range(stage.takes_per_shard):
        rest, *gestures = rendered_examples(stage.recipe, settings, stage.seed + number, take)
        ordinary = round(WINDOWS_PER_SECOND * rest.source.seconds / (1 + len(gestures)))
        for example in [rest] * ordinary + gestures * WINDOWS_PER_GESTURE:
            window, (_, _, label, ended) = cut_window(example, settings.window_seconds, random)
            clip = cast(RenderedClip, example.clip)
            if ended and not _shows_gesture(clip, window):
                continue
            if activity(window).total > stage.least_motion:
                variation = random_variation(settings.keyframes, random)
                answers = {
                    "person": _person(clip, window, variation),
                    "label": UNKNOWN if label is None else stage.labels.index(label),
                    "ended": UNKNOWN if ended is None else int(ended),
                }
                rows.append({**mosaics(window, settings, variation), **answers})
    write_arrays(file, {name: np.array([row[name] for row in rows]) for name in rows[0]})


def _shows_gesture(clip: RenderedClip, window: Window) -> bool:
    """Whether the crop follows the hand through its stroke, and not a bystander or the light.

    A window that does not would teach the network to fire on anything.
    """
    features = window.features
    span = next(one for one in reversed(clip.spans or ()) if one.start < window.end - 0.12)
    rows = [row for row in window.rows[1:] if span.start < features.times[row] <= span.end]
    crop, (height, width) = (
        find_crop(features.motion, window.rows, False),
        features.flows.shape[1:3],
    )
    ys, xs = CELL * (np.indices(features.motion.shape[1:]) + 0.5)
    at_hand = anywhere = 0.0
    for row in rows:
        truth, moved = clip.landmarks[features.times[row]], features.motion[row]
        x, y = truth.hand_x * width, truth.hand_y * height
        if max(abs(x - crop.x), abs(y - crop.y)) < 0.6 * crop.side:
            at_hand += moved[np.hypot(xs - x, ys - y) < 0.4 * crop.side].sum()
        anywhere += moved.sum()
    return bool(at_hand > LEAST_HAND_SHARE * anywhere + LEAST_STROKE * crop.side**3)


def _person(clip: RenderedClip, window: Window, variation: Variation) -> Floats:
    features, rows = window.features, window.rows
    truth, (height, width) = clip.landmarks[features.times[rows[-1]]], features.pictures.shape[1:]
    crop = lay_out(window, Settings(), variation).crop
    view = scene.view_around(crop, (height, width))
    in_picture = np.array([[truth.head_x, truth.head_y], [truth.hand_x, truth.hand_y]])
    head, hand = in_scene = (
        (in_picture * (width, height) - 0.5 - view[:, 2]) / view[0, 0] + 0.5
    ) / scene.SIDE
    head_seen, hand_seen = (np.abs(np.hstack([in_picture, in_scene]) - 0.5) < 0.5).all(axis=1)
    size = truth.head_size * height / view[0, 0] / scene.SIDE
    known = head_seen and size > 0, *head, size, truth.facing, hand_seen, *hand
    return np.array(known, np.float32)
