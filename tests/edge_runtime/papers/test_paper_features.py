from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_runtime import GestureError
from edge_runtime.flow import fractional_flow
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.papers import clip_inputs
from edge_runtime.papers.clustering import clustered_keyframes, hsv_histogram, similarity
from edge_runtime.papers.flows import colour_wheel, optical_flow
from edge_runtime.papers.frames import MOST_FRAMES, greys, squares
from edge_runtime.papers.mosaics import paper_keyframes
from edge_runtime.settings import PaperSettings
from edge_runtime.settings.papers import CONVERGED_FLOW, FLOW_METHODS
from edge_runtime.sources import Recording
from edge_train.papers.ablation.studies import STUDIES
from tests.helpers import SAMPLE, moving_square

SMALL = PaperSettings(keyframe_pixels=32, flow_pixels=32)
VARIANTS = [changes for study in STUDIES["paper"].values() for changes in study.values()]


def test_the_papers_histogram_and_intersection():
    blue, red = np.full((2, 4, 4, 3), [[[[255, 0, 0]]], [[[0, 0, 255]]]], np.uint8)
    histograms = np.stack([hsv_histogram(blue), hsv_histogram(red)])
    assert np.flatnonzero(histograms[0]).tolist() == [8, 12 + 4, 17 + 4]
    np.testing.assert_allclose(similarity(histograms, histograms), [[1, 2 / 3], [2 / 3, 1]], 1e-6)


@given(st.lists(st.integers(1, 6), min_size=5, max_size=5))
def test_the_paper_takes_one_keyframe_from_each_scene_in_order(lengths):
    colours = np.uint8([[255, 0, 0], [0, 90, 0], [0, 0, 255], [200, 200, 200], [0, 140, 140]])
    scenes = np.repeat(np.arange(5), lengths)
    pictures = np.ascontiguousarray(
        np.broadcast_to(colours[scenes, None, None], (len(scenes), 4, 4, 3))
    )
    assert scenes[clustered_keyframes(pictures, 5)].tolist() == [0, 1, 2, 3, 4]


@given(st.integers(6, 30), st.integers(1, 4), st.booleans())
def test_there_are_always_five_different_keyframes_even_if_frames_repeat(count, kinds, seeded):
    scenes = np.random.default_rng(count).integers(256, size=(kinds, 4, 4, 3), dtype=np.uint8)
    chosen = clustered_keyframes(scenes[np.arange(count) % kinds], 5, seeded).tolist()
    assert (len(chosen), chosen) == (5, sorted(set(chosen)))


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
@pytest.mark.parametrize("frames", [4, 12])
def test_every_variant_gives_its_networks_shapes(changes, frames, tmp_path):
    write_clip(tmp_path / "clip.mp4", moving_square(frames), 15)
    settings = SMALL.changed(changes)
    inputs = clip_inputs(Recording(tmp_path / "clip.mp4"), settings)
    assert {name: one.shape for name, one in inputs.items()} == settings.input_shapes


def test_colour_and_flow_get_keyframes_of_their_own():
    streams = paper_keyframes(Recording(SAMPLE, end=4), SMALL)
    assert len(streams["motion"].pictures) == len(streams["appearance"].pictures) - 1
    assert not set(streams["motion"].chosen) <= set(streams["appearance"].chosen)


@pytest.mark.parametrize("method", FLOW_METHODS)
def test_each_flow_follows_a_shift(method):
    noise = np.random.default_rng(0).integers(256, size=(20, 24), dtype=np.uint8)
    scene = cv2.resize(noise, (120, 100), interpolation=cv2.INTER_CUBIC)
    flow = optical_flow(scene[2:92, 3:113], scene[3:93, :110], method, CONVERGED_FLOW)
    assert np.median(flow, axis=(0, 1)) == pytest.approx([3, -1], abs=0.1)


def test_the_presets_flow_is_converged():
    pictures = greys(squares(Recording(SAMPLE, end=4).frames(), 180))
    at = np.abs(np.diff(pictures.astype(int), axis=0)).sum(axis=(1, 2)).argmax()
    preset, endless = (
        fractional_flow(pictures[at], pictures[at + 1], settings)
        for settings in (CONVERGED_FLOW, replace(CONVERGED_FLOW, iterations=1000))
    )
    assert np.linalg.norm(preset - endless) < 0.05 * np.linalg.norm(endless)


def test_stillness_is_black_and_opposite_directions_have_opposite_hues():
    wheel = colour_wheel(np.float32([[[0, 0], [5, 0], [-5, 0]]]))
    assert wheel[0].tolist() == [[0, 0, 0], [0, 0, 254], [254, 254, 0]]


def test_an_endless_clip_is_refused_at_the_limit():
    frame = np.zeros((8, 8, 3), np.uint8)
    with pytest.raises(GestureError, match=f"over {MOST_FRAMES} frames"):
        squares(iter(lambda: (frame, 0.0), None), 8)
