import os
import subprocess
import zipfile

import pytest

from tests.helpers import ROOT, SAMPLE, SAMPLE_GESTURES, gestures_in
from tests.platforms.tools import environment, uv

FOLDERS = "calibration", "train", "export"
TEST_TOOLS = "pytest", "hypothesis", "scipy", "playwright", "gpiozero"


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    packages = ROOT / "edge_runtime", *(ROOT / f"{name}/edge_{name}" for name in FOLDERS)
    expected = {
        path.relative_to(package.parent).as_posix()
        for package in packages
        for path in package.rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert expected <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.slow
def test_from_a_git_url_it_runs_and_checks_parity_without_tensorflow(tmp_path, run):
    command = environment(tmp_path, "3.11", f"git+{ROOT.as_uri()}") / "edge-gesture"

    def output(*arguments):
        done = subprocess.run([command, *arguments], cwd=tmp_path, capture_output=True, text=True)
        return done.stdout if done.returncode == 0 else done.stderr

    assert gestures_in(output("run", "--source", SAMPLE, "--json")) == SAMPLE_GESTURES
    assert "model.int8.tflite" in output("parity", run)
    assert "pip install '.[train]'" in output("train", "data", "--out", "run")


@pytest.mark.slow
def test_the_train_extra_trains_and_exports_without_the_lock_file(tmp_path, wheel, dataset):
    command = environment(tmp_path, "3.12", f"{wheel}[train]") / "edge-gesture"
    # Any attempt to use the network fails, through a proxy that is not there.
    offline = os.environ | dict.fromkeys(("http_proxy", "https_proxy"), "http://127.0.0.1:9")
    for run, options in (("tuned", []), ("added", ["--keep-bundled"])):
        for arguments in (
            ["train", dataset, "--out", run, "--steps", "60", *options],
            ["export", run],
        ):
            subprocess.run([command, *arguments], cwd=tmp_path, env=offline, check=True)
        assert (tmp_path / run / "model.int8.tflite").exists()


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.10", "3.13"])
def test_the_runtimes_tests_pass_on_the_oldest_and_the_newest_packages(tmp_path, wheel, python):
    old = ("numpy==1.24.*", "opencv-python-headless==4.11.*", "tflite-runtime==2.14.0")
    tools = environment(
        tmp_path, python, f"{wheel}[mqtt,preview]", *TEST_TOOLS, *old * (python == "3.10")
    )
    if python == "3.10":
        uv("pip", "uninstall", "--python", tools / "python", "ai-edge-litert")
    (tmp_path / "pytest.ini").write_text("[pytest]\nmarkers = slow\npythonpath = .\n")
    for name in ("tests", "benchmarks", "examples", "deploy"):
        (tmp_path / name).symlink_to(ROOT / name)
    command = ["-m", "pytest", "-q", "--import-mode=importlib", "tests/edge_runtime", "-m"]
    subprocess.run([tools / "python", *command, "not slow"], cwd=tmp_path, check=True)
