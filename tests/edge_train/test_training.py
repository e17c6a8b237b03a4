import json
import shutil
import signal
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from edge_calibration.data.dataset import Span, load_clips
from edge_calibration.run_folder import Samples
from edge_runtime import GestureError
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_train.edge.plan import make_plan
from edge_train.hyperparameters import EDGE, FROM_SCRATCH, KEEP_BUNDLED
from tests.helpers import PROGRAM, cli, program, refused, wait_for


def test_a_run_learns_reports_its_bad_clip_and_is_never_overwritten(run, dataset):
    summary = json.loads((run / "run.json").read_text())
    assert summary["labels"] == ["<b>up", "none", "wave", "左へ"]
    assert summary["scores"]["test"]["accuracy"] > 0.8
    assert summary["scores"]["validation"]["audience"] == "new people"
    events = summary["scores"]["validation"]["events"]
    assert events["takes"] == 6
    assert events["interval"][0] <= events["right"] / 6 <= events["interval"][1]
    assert len(summary["learnt_clips"]) == 24
    assert summary["skipped"] == [
        f"{dataset}/broken.mp4: the file is empty. Copy or record it again."
    ]
    before = (run / "model.keras").read_bytes()
    assert "finished run" in refused("train", dataset, "--out", run)
    assert (run / "model.keras").read_bytes() == before


def test_the_report_shows_its_pictures_and_labels_stay_text(run):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto((run / "report.html").as_uri())
        assert "<b>up" in page.locator("table").first.inner_text()
        assert "What to do next" in page.inner_text("body")
        assert page.evaluate(
            "document.images.length && [...document.images].every(i => i.naturalWidth)"
        )


def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(dataset, tmp_path):
    options = "--steps", "45", "--from-scratch", "--seed", "3"
    cli("train", dataset, "--out", tmp_path / "whole", *options)
    command = [PROGRAM, "train", dataset, "--out", tmp_path / "broken", *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_for((tmp_path / "broken/checkpoint.npz").exists, 200)
        process.send_signal(signal.SIGKILL)
    assert "Resuming" in subprocess.run(command, capture_output=True, text=True).stderr
    whole, resumed = (
        Samples.load(tmp_path / name / "reference.npz") for name in ("whole", "broken")
    )
    np.testing.assert_array_equal(whole.outputs, resumed.outputs)


def test_a_network_that_misses_its_own_takes_is_refused_and_never_exported(dataset, tmp_path):
    message = refused("train", dataset, "--out", tmp_path / "run", "--from-scratch", "--steps", 2)
    assert "takes that it learnt from" in message
    assert "2 steps were too few" in message
    assert "2 steps were too few" in refused("export", tmp_path / "run")


def test_test_clips_shape_nothing_and_features_are_cached(dataset, tmp_path):
    clips = load_clips(dataset)
    full = make_plan(clips, tmp_path)
    stamps = {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}
    without = make_plan([clip for clip in clips if clip.split != "test"], tmp_path)
    assert (len(full.test), without.test) == (6, [])
    assert full.digest() == without.digest()
    assert stamps == {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}


def test_a_class_with_one_clip_is_named(dataset, tmp_path):
    for name in ("a/1.mp4", "a/2.mp4", "b/1.mp4"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(dataset / "0-0.mp4", tmp_path / name)
    assert "b has one usable take" in refused("train", tmp_path, "--out", tmp_path / ".run")


def test_pictures_of_users_are_their_owners_alone(run):
    for name in ("report.html", "calibration.npz", "reference.npz"):
        assert (run / name).stat().st_mode & 0o077 == 0


def test_another_spelling_of_a_bundled_gesture_is_that_gesture(dataset, tmp_path):
    names = {"wave": "Wave", "左へ": "swipe left"}
    clips = [
        replace(one, label=names[one.label]) for one in load_clips(dataset) if one.label in names
    ]
    plan = make_plan(clips[::3], tmp_path, keep_bundled=True)
    assert set(plan.labels) == set(Model.open(BUNDLED_MODEL).card.labels)
    assert {one.label for one in plan.train} == {"wave", "swipe_left"}


def test_spans_past_the_end_are_refused_even_when_features_are_cached(dataset, tmp_path):
    def streams(end):
        spans = (Span("a", 0.3, end),)
        return [replace(one, label="none", spans=spans) for one in load_clips(dataset)[:3]]

    make_plan(streams(0.7), tmp_path)
    with pytest.raises(GestureError, match=r"0-0\.mp4: its table has a from 0\.3 to 700"):
        make_plan(streams(700), tmp_path)


def test_a_small_data_set_gets_more_passes_than_a_large_one():
    assert [EDGE.steps(clips) for clips in (10, 100, 500, 1000)] == [600, 1200, 2500, 3000]
    assert [FROM_SCRATCH.steps(10), KEEP_BUNDLED.steps(100)] == [900, 1200]
