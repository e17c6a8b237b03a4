import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rgbd_gestures import gesture
from edge_runtime import GestureError
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.papers import clip_inputs
from edge_runtime.papers.depth import hand_masks
from edge_runtime.papers.differences import deviations, extremum_keyframes, largest_keyframes
from edge_runtime.papers.stacks import read_views, streams_of
from edge_runtime.settings import C3dSettings
from edge_runtime.sources import Recording
from edge_runtime.sources.files.frame_folders import depth_levels
from edge_train.papers.ablation.studies import STUDIES
from tests.helpers import moving_square, save_folder, shared

PAIRS = list(gesture(0, "push", "palm", np.random.default_rng(0)))
DEPTH = np.array([depth[..., 0] for _, depth in PAIRS])
MILLIMETRES = 2000 - 5 * DEPTH.astype(np.uint16)
VARIANTS = [changes for study in STUDIES["c3d"].values() for changes in study.values()]


def changing_by(steps):
    """Frames of two pixels, whose differences have these standard deviations."""
    signs = np.resize([1, -1], len(steps))
    levels = np.cumsum([0, *(signs * steps)])
    return np.uint8([[[128 + level, 128 - level]] for level in levels])


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    write_clip(folder / "colour.mp4", [(one, k / 15) for k, (one, _) in enumerate(PAIRS)], 15)
    return Recording(folder / "colour.mp4", depth=save_folder(folder / "depth", MILLIMETRES))


def test_keyframes_are_the_extrema_above_the_middle_padded_with_the_last():
    steps = [1, 4, 2, 7, 9, 8, 10, 10, 6, 1]
    frames = changing_by(steps)
    assert deviations(frames).tolist() == steps
    assert extremum_keyframes(frames, 6).tolist() == [4, 5, 6, 6, 6, 6]
    assert extremum_keyframes(frames, 2).tolist() == [4, 6]
    assert largest_keyframes(frames, 4).tolist() == [4, 5, 6, 7]


@given(st.lists(st.integers(0, 5), min_size=3, max_size=20), st.integers(2, 20))
def test_keyframes_are_in_order_and_hold_the_largest_change(steps, count):
    for choose in (extremum_keyframes, largest_keyframes):
        chosen = choose(changing_by(steps), count)
        assert (len(chosen), chosen.tolist()) == (count, sorted(chosen))
        assert max(steps[k] for k in chosen) == max(steps)


@pytest.mark.parametrize("depth", [DEPTH, 255 - DEPTH, depth_levels(MILLIMETRES)[MILLIMETRES]])
def test_the_hand_is_found_whether_near_is_bright_or_dark(depth):
    masks, hand = hand_masks(depth), DEPTH > 120
    assert masks[hand].mean() > 0.9
    assert masks[~hand].mean() < 0.03


def test_a_small_hand_is_found_at_depths_that_it_seldom_visits():
    depth = np.full((60, 64, 64), 100, np.uint8)
    depth[:20, 40:, :24] = 120
    for number in range(20, 40):
        depth[number, 8:14, number : number + 6] = 5 * number + 50
    assert hand_masks(depth)[depth > 120].all()


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_every_variant_gives_its_networks_shapes(changes, pair):
    settings = C3dSettings(keyframe_pixels=32).changed(changes)
    inputs = clip_inputs(pair, settings)
    assert {name: one.shape for name, one in inputs.items()} == settings.input_shapes


def test_depth_is_the_same_alone_or_beside_colour_and_is_mirrored_with_it(pair):
    settings = C3dSettings(streams="depth")
    assert (streams_of(pair), streams_of(Recording(pair.depth))) == ("colour+depth", "depth")
    beside = read_views(Recording(pair.path, mirror=True, depth=pair.depth), settings).depth
    alone = read_views(Recording(pair.depth), settings).depth
    assert (beside[..., ::-1] != alone).mean() < 0.02 < (beside != alone).mean()


def test_the_crop_holds_most_of_a_hand_in_a_corner(tmp_path):
    write_clip(tmp_path / "clip.mp4", moving_square(6, step=(2, 0), start=(4, 4)), 15)
    stack = clip_inputs(Recording(tmp_path / "clip.mp4"), C3dSettings(streams="colour"))["colour"]
    assert (stack[0, ..., 0] > 0).sum() > 0.6 * (30 * 240 / 120) * (30 * 240 / 160)


def test_missing_or_unrelated_depth_is_named(pair, tmp_path):
    with pytest.raises(GestureError, match="needs depth beside colour"):
        clip_inputs(Recording(pair.path), C3dSettings())
    with pytest.raises(GestureError, match="nowhere: there is no such file"):
        clip_inputs(Recording(pair.path, depth=tmp_path / "nowhere"), C3dSettings())
    short = save_folder(tmp_path / "short", MILLIMETRES[:10])
    with pytest.raises(GestureError, match="its depth has 10"):
        clip_inputs(Recording(pair.path, depth=short), C3dSettings())


def test_real_pairs_keep_most_of_their_motion_in_a_small_part_of_the_picture():
    gains = []
    for colour in sorted(shared("rgbd/isogd").rglob("M_*.avi")):
        depth = colour.with_name(colour.name.replace("M_", "K_"))
        views = read_views(Recording(colour, depth=depth), C3dSettings(keyframe_pixels=56))
        moved = np.abs(np.diff(views.colour[..., 1].astype(int), axis=0)) > 25
        masks = (views.hand[1:] > 0) | (views.hand[:-1] > 0)
        gains.append((masks[moved].mean(), masks.mean()))
    motion, area = np.median(gains, axis=0)
    assert len(gains) == 30
    assert area < 0.25 < 0.5 < motion, (area, motion)
