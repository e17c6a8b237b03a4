import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from edge_runtime.cli import commands
from edge_runtime.support import native_logs
from tests.helpers import (
    PROGRAM,
    SAMPLE,
    SAMPLE_GESTURES,
    cli,
    ffmpeg,
    gestures_in,
    ok,
    refused,
)


def test_run_prints_a_line_of_json_for_each_event():
    printed = ok("run", "--source", SAMPLE, "--json")
    assert gestures_in(printed) == SAMPLE_GESTURES
    fields = "gesture confidence start end time x y dx dy"
    assert list(json.loads(printed.splitlines()[0])) == fields.split()


def test_a_flipped_video_needs_mirror_to_tell_left_from_right(tmp_path):
    ffmpeg("-i", SAMPLE, "-vf", "hflip", "-preset", "ultrafast", tmp_path / "flipped.mp4")
    flipped = "run", "--source", tmp_path / "flipped.mp4", "--json"
    assert gestures_in(ok(*flipped, "--mirror")) == SAMPLE_GESTURES
    assert gestures_in(ok(*flipped))[:2] == ["swipe_right", "swipe_left"]


def test_classify_keeps_its_order_and_carries_on_past_a_bad_clip(dataset):
    clips = [str(dataset / name) for name in ("2-0.mp4", "broken.mp4", "0-0.mp4")]
    done = cli("classify", *clips, "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(one["path"], one["label"]) for one in lines] == [
        (clips[0], "wave"),
        (clips[2], "swipe_left"),
    ]
    assert done.returncode == 1
    assert done.stderr == f"Error: {clips[1]}: the file is empty. Copy or record it again.\n"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--camera", "987"], 1, "camera 987: there is no /dev/video987"),
        (["--source", "absent.mp4"], 1, "absent.mp4: there is no such file"),
        (["--model", SAMPLE], 2, "sample.mp4: this is not an edge-gesture model"),
        (["--region", "0,0,640,480"], 2, "region takes left, top"),
        (["--command", "no-such-program x"], 2, "no program no-such-program"),
        (["--gesture", "flap"], 2, "no 'flap'"),
        (["--camera", "clip.mp4"], 2, "camera takes a number"),
    ],
)
def test_a_mistake_ends_in_one_line(arguments, status, words):
    done = cli("run", *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
    assert words in done.stderr


@pytest.mark.parametrize("command", ["run", "doctor"])
def test_a_second_source_is_refused(command):
    assert "--source is given 2 times" in refused(command, "--source", SAMPLE, f"--source={SAMPLE}")


def test_a_busy_preview_port_is_not_a_bad_setting(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        (tmp_path / "run.toml").write_text(f"[preview]\nport = {busy.getsockname()[1]}")
        done = cli("run", "--config", tmp_path / "run.toml", "--source", SAMPLE)
    assert done.returncode == 1
    assert "already in use" in done.stderr


def test_events_that_a_full_disk_loses_are_a_failure():
    with Path("/dev/full").open("w") as full:
        command = [PROGRAM, "run", "--source", SAMPLE]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "stdout dropped wave: No space left" in done.stderr


def test_a_command_keeps_its_backslashes_on_windows(monkeypatch):
    assert commands._words(r"say a\ b 'c d' #1") == ("say", "a b", "c d", "#1")
    monkeypatch.setattr(commands, "sys", SimpleNamespace(platform="win32"))
    line = r"""C:\bin\say.exe "\\nas\my files\" {gesture}"""
    assert commands._words(line) == (r"C:\bin\say.exe", "\\\\nas\\my files\\", "{gesture}")


def test_hiding_native_logs_leaves_a_windows_consoles_descriptors_alone(monkeypatch, capfd):
    monkeypatch.setattr(native_logs, "sys", SimpleNamespace(platform="win32"))
    with native_logs.native_logs_hidden():
        print("hidden")
        os.write(1, b"native")
    assert capfd.readouterr().out == "native"


def test_help_loads_nothing_heavy():
    done = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"cv2", "keras", "numba", "numpy", "tensorflow"}


def test_run_ends_quietly_when_its_reader_does():
    pipeline = f"PYTHONUNBUFFERED= '{PROGRAM}' run --source '{SAMPLE}' | true"
    done = subprocess.run(pipeline, shell=True, capture_output=True, text=True)
    assert done.stderr.startswith("Watching")
    assert len(done.stderr.splitlines()) == 1


def test_run_works_with_stdout_and_stderr_closed(tmp_path):
    line = f"'{PROGRAM}' run --source '{SAMPLE}' --command 'touch {{gesture}}' >&- 2>&-"
    subprocess.run(line, shell=True, cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    assert {file.name for file in tmp_path.iterdir()} == set(SAMPLE_GESTURES)


def test_kernels_load_where_no_folder_is_writable(tmp_path):
    shutil.copytree(
        SAMPLE.parent.parent, tmp_path / "edge_runtime", ignore=lambda *_: ["__pycache__"]
    )
    (tmp_path / "edge_runtime/features/__pycache__").write_text("a file, so no folder can be made")
    variables = {"HOME": "/dev/null", "XDG_CACHE_HOME": "/dev/null"}
    code = "from edge_runtime.features.crop import bell_curve as f\n"
    code += "import numpy\nprint(f(numpy.zeros(1), 0, 1), f.stats.cache_path)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=variables)
    assert printed == b"[1.] None\n"


def test_doctor_passes_a_good_source_and_names_the_fix_for_a_dark_slow_one(tmp_path):
    assert ok("doctor", "--source", SAMPLE).count("ok  ") == 5
    ffmpeg("-i", SAMPLE, "-t", 4, "-vf", "fps=5,lutyuv=y=val/8", tmp_path / "dark.mp4")
    done = cli("doctor", "--source", tmp_path / "dark.mp4")
    assert done.returncode == 1
    assert "too dark. Add light" in done.stdout
    assert "Only 5.0 frames a second" in done.stdout


def test_a_finished_recording_is_not_given_with_a_camera():
    assert "not both" in refused("run", "--camera", 0, "--source", SAMPLE)


def test_verbose_says_why_nothing_fires():
    arguments = "run", "--source", SAMPLE, "--gesture", "wave"
    log = cli(*arguments, "--verbose").stderr
    assert "15.0 frames a second arrive" in log
    assert "swipe_left scores highest" in log
    assert "swipe_left did not fire, since it is not among the allowed gestures." in log
    assert len(cli(*arguments).stderr.splitlines()) == 1
