import itertools

import numpy as np
import pytest

from edge_runtime.sources import read_recording
from edge_runtime.sources.exposure import band_problem, thumbnail
from tests.helpers import SAMPLE, cli, save_folder, shared

LAMPS = {
    "mains": lambda row, at: 1 + 0.05 * np.sin(2 * np.pi * (3 * row - 2 * at)),
    "slow": lambda row, at: 1 + 0.05 * np.sin(2 * np.pi * (1.5 * row + 0.3 * at)),
    "dimmed": lambda row, at: 1 - 0.05 * ((6 * row - 1.3 * at) % 1 < 0.25),
}


def lit(frames, lamp):
    for frame, at in frames:
        small = frame[::4, ::4]
        rows = np.linspace(0, 1, len(small))[:, None, None]
        yield np.clip(small * lamp(rows, at), 0, 255).astype(np.uint8)


@pytest.mark.parametrize("turns", [0, 1])
@pytest.mark.parametrize("lamp", LAMPS)
def test_bands_of_five_percent_are_noticed_even_turned_and_masked(sample, lamp, turns):
    frames = [np.rot90(frame, turns).copy() for frame in lit(sample[:45], LAMPS[lamp])]
    for frame in frames:
        frame[:60, :60] = 0
    assert "anti-flicker" in band_problem([thumbnail(frame) for frame in frames])


@pytest.mark.parametrize(
    "lamp",
    [
        lambda *_: 1,
        lambda *_: 0,
        lambda _, at: 1 + 0.2 * np.sin(5 * at),
        lambda row, at: 1 - 0.5 * row * (at > 1),
    ],
    ids=["steady", "dark", "exposure hunts", "one lamp goes off"],
)
def test_other_changes_of_light_are_not_bands(sample, lamp):
    assert band_problem([thumbnail(frame) for frame in lit(sample[:45], lamp)]) is None


@pytest.mark.parametrize("step", [40, pytest.param(1, marks=pytest.mark.slow)])
def test_real_rooms_have_no_bands(step):
    for path in sorted(shared("idle").glob("*.mp4"))[::step]:
        frames = itertools.takewhile(lambda one: one[1] < 3, read_recording(path))
        assert band_problem([thumbnail(frame) for frame, _ in frames]) is None, path


def test_doctor_fails_the_light_only_where_bands_roll(sample, tmp_path):
    folder = save_folder(tmp_path / "bands", lit(sample[:45], LAMPS["mains"]))
    assert "FAIL  light       Bands" in cli("doctor", "--source", folder, "--fps", 15).stdout
    assert "ok    light" in cli("doctor", "--source", SAMPLE).stdout
