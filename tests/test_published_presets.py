"""`paper` and `c3d`, through the commands that a researcher would type."""

import json
import shutil

import cv2
import pytest

from benchmarks.rgbd_gestures import write_set
from edge_calibration.run_folder import Samples
from edge_export import export
from edge_runtime.model.file import Model
from edge_runtime.recognition.classifier import classify
from edge_runtime.sources import Recording
from tests.helpers import SAMPLE, cli, ok, refused, shared

PAPER = "--preset", "paper", "--set", "flow_pixels=32", "--set", "keyframe_pixels=24"
ONNX = "--format", "onnx", "--precision", "float32"


def scored(run):
    return json.loads((run / "run.json").read_text())["scores"]["test"]["accuracy"]


@pytest.fixture(scope="module")
def rgbd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rgbd")
    write_set(folder, people=12, takes=2)
    return folder


def small_c3d(rgbd, run, steps):
    small = "--set", "keyframe_pixels=32", "--set", "keyframes=8", "--steps", steps
    ok("train", rgbd, "--out", run, "--preset", "c3d", *small)
    ok("export", run, *ONNX)
    return run / "model.float32.onnx"


@pytest.fixture(scope="module")
def fused(rgbd, tmp_path_factory):
    return small_c3d(rgbd, tmp_path_factory.mktemp("runs") / "c3d", 25)


def test_paper_goes_from_clips_to_an_int8_file_that_scores_as_the_trainer_did(dataset, tmp_path):
    run = tmp_path / "run"
    printed = ok("train", dataset, "--out", run, *PAPER, "--set", "blocks=2", "--steps", 150)
    assert "for new people (the data set's own split)" in printed
    learnt = Samples.load(run / "calibration.npz")
    assert (learnt.outputs.argmax(axis=1) == learnt.labels).mean() > 0.8  # Chance gives a third.
    model = export(run).path
    rows = json.loads(ok("parity", run, "--json"))["models"]
    assert rows[0]["accuracy"] == scored(run)
    assert (
        rows[1]["accuracy"]
        == json.loads(ok("eval", dataset, "--model", model, "--json"))["accuracy"]
    )
    assert "trimmed clips" in refused("run", "--source", SAMPLE, "--model", model)
    assert json.loads(ok("inspect", model))["settings"]["keyframe_pixels"] == 24


def test_eval_finds_a_drawn_test_split_in_a_renamed_copy_of_the_data(dataset, tmp_path):
    for name, prefix in (("data", ""), ("copy", "take ")):
        for clip in dataset.glob("?-?.mp4"):
            (tmp_path / name / clip.name[0]).mkdir(parents=True, exist_ok=True)
            shutil.copy(clip, tmp_path / name / clip.name[0] / f"{prefix}{clip.name}")
    run, short = tmp_path / "run", ("--set", "blocks=1", "--steps", 30)
    ok("train", tmp_path / "data", "--out", run, *PAPER, *short, "--test-share", 0.2)
    model = export(run, format="onnx", precision="float32").path
    score = json.loads(ok("eval", tmp_path / "copy", "--model", model, "--json"))
    assert (score["split"], score["clips"], score["accuracy"]) == ("test", 6, scored(run))
    assert score["drawn"] == "drawn in training, of known people"
    assert "On 6 test clips (split 60/20/20 by clip)" in ok("parity", run)


@pytest.mark.slow
def test_fusion_tells_apart_what_colour_or_depth_alone_cannot(rgbd, tmp_path):
    """Either alone leaves two labels of the four, so it would score about a half."""
    model = small_c3d(rgbd, tmp_path / "c3d", 240)
    assert json.loads(ok("eval", rgbd, "--model", model, "--json"))["accuracy"] > 0.75


@pytest.mark.slow
def test_a_c3d_export_agrees_with_the_trainer(fused):
    assert json.loads(ok("parity", fused.parent, "--json"))["models"][1]["largest_error"] < 1e-3


@pytest.mark.slow
def test_c3d_refuses_streams_int8_and_a_clip_without_its_depth(fused, rgbd):
    assert "trimmed clips" in refused("run", "--source", SAMPLE, "--model", fused)
    assert "trimmed clips" in refused("eval", rgbd, "--events", "--model", fused)
    assert "--precision float32" in refused("export", fused.parent)
    assert "--precision float32" in refused("export", fused.parent, "--format", "onnx")
    assert "--depth" in refused("classify", rgbd / "0-colour.mp4", "--model", fused)


@pytest.mark.slow
def test_every_real_clip_is_classified_with_its_own_depth(fused):
    colours, depths = (sorted(shared("rgbd/isogd").rglob(f"{kind}_*.avi")) for kind in "MK")
    flags = [word for depth in depths for word in ("--depth", depth)]
    lines = ok("classify", *colours, *flags, "--model", fused, "--json").splitlines()
    answers, model = [json.loads(line) for line in lines], Model.open(fused)
    assert [answer["path"] for answer in answers] == list(map(str, colours))
    assert len(answers) == 30
    # The least sure answer is the one that other inputs would move most.
    k = min(range(30), key=lambda k: answers[k]["confidence"])
    own, other = (
        classify(model, Recording(colours[k], depth=depth)) for depth in (depths[k], colours[k])
    )
    printed = answers[k]["label"], pytest.approx(answers[k]["confidence"], abs=1e-4)
    assert own == printed
    assert other != printed


@pytest.mark.slow
def test_the_cost_study_sets_the_network_against_c3d_at_their_published_sizes(dataset, tmp_path):
    printed = ok("ablate", dataset, "--out", tmp_path / "out", "--only", "cost")
    assert "| paper | 0.43 |" in printed
    assert "| C3D, on colour | 78.01 | 38.55 |" in printed


def test_an_ablation_tabulates_each_seed_and_is_not_repeated(dataset, tmp_path):
    options = *PAPER, "--set", "blocks=1", "--only", "attention", "--steps", 5, "--seeds", 2
    first, again = (cli("ablate", dataset, "--out", tmp_path / "out", *options) for _ in range(2))
    rows = [line for line in first.stdout.splitlines() if line.startswith("| attention")]
    assert [(row.split(" | ")[1], "±" in row) for row in rows] == [("se", True), ("none", True)]
    assert (first.stderr.count("Step 5 of 5"), again.stderr.count("Step")) == (4, 0)
    assert again.stdout == first.stdout
    assert cv2.imread(str(tmp_path / "out/ablation.png")).std() > 0


@pytest.mark.parametrize("preset", ["edge", "paper", "c3d"])
def test_inspect_marks_keyframes_on_a_picture(preset, rgbd, tmp_path):
    depth = "--depth", rgbd / "0-depth.mp4"
    name = ok("inspect", rgbd / "0-colour.mp4", "--preset", preset, *depth, cwd=tmp_path).strip()
    picture = cv2.imread(str(tmp_path / name))
    assert (picture[:200] == (0, 140, 255)).all(axis=2).sum() > 500
