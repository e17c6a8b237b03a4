"""Changes to a window. Turns are slight and time runs forward, so a swipe keeps its direction."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_calibration.windows.examples import Example, LabelledWindow
from edge_runtime.features import FrameFeatures, Window, mosaics
from edge_runtime.features.activity import activity
from edge_runtime.features.mosaics import Variation
from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats, Inputs

Drawn = dict[str, NDArray[Any]]

MOST_TURN_RADIANS = 0.25
SHORTEST_PAUSE_SECONDS = 0.25
SECOND_MOVER_SHARE, SPLICED_SHARE = 0.3, 0.25


def cut_window(
    example: Example,
    window_seconds: float,
    random: np.random.Generator,
    earlier: Example | None = None,
) -> tuple[Window, LabelledWindow]:
    """A random window of `example` and its answers. It may start with the end of `earlier`."""
    labelled = example.random_window(window_seconds, random)
    window = example.source.features().window(labelled.start, labelled.end)
    if labelled.label == NONE and random.random() < SECOND_MOVER_SHARE:
        other = window._replace(second_mover=True)
        window = other if activity(other).total else window
    elif earlier and example.source.clip.spans is None and random.random() < SPLICED_SHARE:
        window = after_another(window, earlier, window_seconds, random)
    return window, labelled


def augmented(window: Window, settings: Settings, random: np.random.Generator) -> dict[str, Floats]:
    """The window's inputs, a little different each time."""
    return jittered(mosaics(window, settings, random_variation(settings.keyframes, random)), random)


def as_int8(inputs: dict[str, Floats]) -> Inputs:
    """Augmented inputs, for a network that has been exported."""
    return {name: one.clip(-127, 127).astype(np.int8) for name, one in inputs.items()}


def in_mirror(inputs: Drawn, names: Iterable[str] = ("appearance", "motion")) -> Drawn:
    """With each tile of these mosaics in a mirror, which may well change the label."""
    out = dict(inputs)
    for name in names:
        side, _, channels = shape = inputs[name].shape
        out[name] = inputs[name].reshape(side, -1, side, channels)[:, :, ::-1].reshape(shape)
        if name == "motion":
            out[name][..., 0] = -out[name][..., 0].clip(-127)
    return out


def jittered(drawn: Inputs, random: np.random.Generator) -> dict[str, Floats]:
    """Inputs with another contrast and speed, and perhaps a part hidden."""
    out = {name: one.astype(np.float32) for name, one in drawn.items()}
    if "appearance" in out:
        contrast, vigour = np.exp(random.normal(0, 0.18, 2))
        # A hand may as well be darker than its background as lighter.
        out["appearance"] *= -contrast if random.random() < 0.3 else contrast
        out["motion"] *= np.array([vigour, vigour, vigour, 1], np.float32)
        for name in ("appearance", "motion"):
            if random.random() < 0.3:
                _hide_a_patch(out[name], random)
    if "scene" in out:
        contrast = np.exp(random.normal(0, 0.15))
        out["scene"][..., 0] *= -contrast if random.random() < 0.25 else contrast
        out["timeline"] *= np.exp(random.normal(0, 0.1, out["timeline"].shape[-1]))
    return out


def _hide_a_patch(mosaic: Floats, random: np.random.Generator) -> None:
    """Blank the same small part of every keyframe, so that no one detail is relied on."""
    side = len(mosaic)
    (top, left), (tall, wide) = (
        random.integers(3 * side // 4, size=2),
        random.integers(side // 6, 3 * side // 7, 2),
    )
    mosaic.reshape(side, -1, side, mosaic.shape[2])[top : top + tall, :, left : left + wide, :3] = 0


def random_variation(keyframes: int, random: np.random.Generator) -> Variation:
    """A shifted, zoomed, stretched and turned crop, with uneven keyframes and another tempo."""
    turn = np.clip(random.normal(0, 0.12), -MOST_TURN_RADIANS, MOST_TURN_RADIANS)
    zoom, stretch, tempo = np.exp(random.normal(0, (0.15, 0.08, 0.15)))
    cos, sin = zoom * np.cos(turn), zoom * np.sin(turn)
    right, down = random.normal(0, 0.07, 2)
    reframe = [[cos * stretch, -sin / stretch, right], [sin * stretch, cos / stretch, down]]
    shares = np.linspace(0, 1, keyframes + 1)
    shares[1:-1] += random.uniform(-0.3, 0.3, keyframes - 1) / keyframes
    return Variation(np.array(reframe), shares, float(tempo))


def after_another(
    window: Window, earlier: Example, window_seconds: float, random: np.random.Generator
) -> Window:
    """A trimmed clip as live video would show it: after as much of `earlier` as fits, if any."""
    features, other = window.features, earlier.source.features()
    began = activity(window).time_at(0.02)
    room = window_seconds * random.uniform(0.9, 1.2) - (window.end - began) - SHORTEST_PAUSE_SECONDS
    if room <= 0.1 or other.pictures.shape[1:] != features.pictures.shape[1:]:
        return window
    ended = earlier.moved.time_at(0.98)
    tail = other.window(ended - random.uniform(0.1, room), ended).rows
    own = window.rows[features.times[window.rows] >= began - SHORTEST_PAUSE_SECONDS / 2]
    joined = FrameFeatures._make(
        np.concatenate([getattr(other, name)[tail], getattr(features, name)[own]])
        for name in FrameFeatures._fields
    )
    joined.times[: len(tail)] += window.end - window_seconds - min(joined.times[0], ended)
    joined.times[: len(tail)] = np.minimum(joined.times[: len(tail)], joined.times[len(tail)])
    return Window(joined, np.arange(len(joined.times)), window.end)
