"""Rendered takes, cut into labelled windows and kept on disk in shards. Needs no Keras.

Each window is drawn twice: once as it is, and once in a mirror and varied in another way.
"""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np

from edge_calibration.windows.augmentation import as_int8, cut_window, jittered, random_variation
from edge_calibration.windows.cache import write_arrays
from edge_calibration.windows.examples import LabelledWindow
from edge_runtime.features import FrameFeatures, Window
from edge_runtime.features.activity import activity
from edge_runtime.features.crop import find_crop
from edge_runtime.features.frame_features import CELL
from edge_runtime.features.mosaics import draw, lay_out
from edge_runtime.model.card import NONE
from edge_runtime.support.arrays import Floats
from edge_train.edge.rendered import rendered_examples
from edge_train.starter.plan import (
    LABELS,
    LEAST_MOTION,
    POSED,
    QUIET,
    SETTINGS,
    TWINS,
    WORDS,
    StarterPlan,
)
from edge_train.starter.truths import Truths
from edge_train.synthetic.motions.vocabulary import AMBIGUOUS
from edge_train.synthetic.recipes import WIDE, RenderedClip

WINDOWS_PER_SECOND, WINDOWS_PER_GESTURE = 4, 9
LEAST_HAND_SHARE, LEAST_STROKE = 0.25, 0.002
"""The motion at the hand, against all motion and as `Activity.total` measures it."""
LABEL_SMOOTHING = 0.02
UNKNOWN = -1

Row = dict[str, Any]


def write_shard(plan: StarterPlan, number: int, file: Path) -> None:
    """Shard `number` is the same whichever process draws it. Each array is (windows, 2, ...)."""
    cv2.setNumThreads(1)
    pairs = (pair for take in count() for pair in _pairs(1000 * plan.seed + number, take))
    rows = list(islice(pairs, plan.windows_per_shard))
    write_arrays(
        file, {name: np.array([(a[name], b[name]) for a, b in rows]) for name in rows[0][0]}
    )


def _pairs(seed: int, take: int) -> Iterator[tuple[Row, Row]]:
    random = np.random.default_rng([seed, take, 2])
    rest, *gestures = rendered_examples(WIDE, SETTINGS, seed, take)
    clip, features = cast(RenderedClip, rest.clip), rest.source.features()
    flipped, (height, width) = _mirrored(features), features.pictures.shape[1:]
    truths = Truths(clip.landmarks, features)
    in_mirror = {at: one.mirrored(width / height) for at, one in clip.landmarks.items()}
    flipped_truths = Truths(in_mirror, flipped)
    ordinary = round(WINDOWS_PER_SECOND * rest.source.seconds / (1 + len(gestures)))
    for example in [rest] * ordinary + gestures * WINDOWS_PER_GESTURE:
        window, labelled = cut_window(example, SETTINGS.window_seconds, random)
        settled = window.end - features.times[window.rows[-1]] > SETTINGS.settle_seconds
        if settled or activity(window).total < LEAST_MOTION:
            continue
        if labelled.ended and not _shows_gesture(clip, truths, window):
            continue
        plain = _drawn(window, truths, random)
        other = _drawn(window._replace(features=flipped), flipped_truths, random)
        allowed = _allowed(clip, labelled, truths, clear=plain["hands"][-1, 1] == 1)
        label, twin = labelled.label, TWINS.get(labelled.label or "", labelled.label)
        yield (
            plain | _answers(label, allowed),
            other | _answers(twin, {TWINS.get(one, one) for one in allowed}),
        )


def _mirrored(features: FrameFeatures) -> FrameFeatures:
    pictures, flows, motion = (np.flip(np.asarray(one), axis=2).copy() for one in features[1:])
    flows[..., 0] *= -1
    return FrameFeatures(features.times, pictures, flows, motion)


def _drawn(window: Window, truths: Truths, random: np.random.Generator) -> Row:
    layout = lay_out(window, SETTINGS, random_variation(SETTINGS.keyframes, random))
    inputs = as_int8(jittered(draw(window, SETTINGS, layout), random))
    hands, strokes = truths.hands_and_strokes(layout, SETTINGS.keyframe_pixels)
    return {**inputs, "person": truths.person(layout), "hands": hands, "strokes": strokes}


def _allowed(clip: RenderedClip, labelled: LabelledWindow, truths: Truths, clear: bool) -> set[str]:
    """The gestures that may fire on a window, with `none` if it may be met with silence."""
    _, end, label, ended = labelled
    if any(span.label in AMBIGUOUS for span in clip.spans or ()):
        return set(LABELS)
    if label in LABELS and ended and (clear or label not in POSED):
        return {label}
    due = {label} if label in LABELS and ended is not False else set()
    return {NONE} | due | ({"palm"} if truths.shows_palm(end) else set())


def _answers(label: str | None, allowed: set[str]) -> Row:
    """`decision` holds the targets of `edge_loss`, and then 1 for each label that is allowed."""
    word = UNKNOWN if label is None else WORDS.index(label)
    if label is not None and label not in LABELS:
        label = NONE
    shares = np.zeros(len(LABELS))
    if label is not None and allowed <= {label, NONE}:
        shares += LABEL_SMOOTHING / len(LABELS)
        shares[LABELS.index(label)] += 1 - LABEL_SMOOTHING
    flags = [one in allowed for one in LABELS]
    decision: Floats = np.array([*shares, not flags[QUIET], len(allowed) == 1, *flags], np.float32)
    return {"decision": decision, "word": np.int32(word)}


def _shows_gesture(clip: RenderedClip, truths: Truths, window: Window) -> bool:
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
        truth, moved = truths.at(features.times[row]), features.motion[row]
        x, y = truth.hand_x * width, truth.hand_y * height
        if max(abs(x - crop.x), abs(y - crop.y)) < 0.6 * crop.side:
            at_hand += moved[np.hypot(xs - x, ys - y) < 0.4 * crop.side].sum()
        anywhere += moved.sum()
    return bool(at_hand > LEAST_HAND_SHARE * anywhere + LEAST_STROKE * crop.side**3)
