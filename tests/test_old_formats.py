"""What a released format stored must keep giving what it gave.

Commit 8e49a1d made `format_1`, and commit 513caec made `format_2`.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from edge_runtime.model.file import Model
from edge_runtime.sources import Recording
from tests.helpers import cli, gestures_in, ok

STORED = Path(__file__).with_name("format_1")
FORMATS = pytest.mark.parametrize("folder", [STORED, STORED.with_name("format_2")], ids="12")


def assert_same_events(model, events, tolerance):
    printed = ok("run", "--json", "--source", STORED / "sample.mp4", "--model", model)
    stored = events.read_text()
    assert gestures_in(printed) == gestures_in(stored)
    for now, then in zip(printed.splitlines(), stored.splitlines(), strict=True):
        expected = json.loads(then)
        found = {field: json.loads(now)[field] for field in expected}
        assert found == pytest.approx(expected, abs=tolerance)


@FORMATS
def test_the_bundled_model_gives_the_same_events(folder):
    assert_same_events(folder / "starter.int8.tflite", folder / "starter.events.jsonl", 0.05)


@FORMATS
def test_its_mosaics_are_the_same(folder):
    model = Model.open(folder / "starter.int8.tflite")
    mosaics = model.inputs(Recording(STORED / "sample.mp4", 1.0, 2.8))
    with np.load(folder / "mosaics.npz") as stored:
        assert set(mosaics) == set(stored)
        for name, mosaic in mosaics.items():
            errors = np.abs(mosaic.astype(int) - stored[name])
            assert errors.mean() < 0.2
            assert np.percentile(errors, 99.9) <= 3


def test_a_trained_onnx_model_gives_the_same_events():
    assert_same_events(STORED / "run/model.int8.onnx", STORED / "run.events.jsonl", 0.05)


def test_a_run_still_exports_and_passes_parity(tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    ok("export", run)
    assert len(json.loads(ok("parity", run, "--json"))["models"]) == 3
    assert_same_events(run / "model.int8.tflite", STORED / "run.events.jsonl", 0.25)


def test_a_settings_file_still_means_the_same(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "stored", ignore=shutil.ignore_patterns("run"))
    done = cli("run", "--config", folder / "config.toml")
    assert gestures_in(done.stdout) == ["swipe_right", "wave"]
    assert done.stderr.count("ran wave") == 1
    assert {clip.parent.name for clip in folder.glob("events/*/*.mp4")} == {"swipe_right", "wave"}
