"""Stand-ins for the camera programs and for the kernel's files. No real board runs these."""

import os
import sys
from contextlib import closing

import pytest

from edge_runtime import GestureError
from edge_runtime.sources import Source, cameras
from tests.helpers import SAMPLE, Running, program

LISTING = """Available cameras
-----------------
0 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
"""
PLAY = f"ffmpeg -v error -re -i {SAMPLE} -f rawvideo -pix_fmt yuv420p"


@pytest.fixture
def board(tmp_path, monkeypatch):
    program("ffmpeg")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(cameras, "DEVICES", tmp_path)
    monkeypatch.setattr(cameras, "SYSFS", tmp_path / "sys")

    class Board:
        def install(self, name, body):
            note = f"open({str(tmp_path / 'arguments')!r}, 'w').write(' '.join(sys.argv[1:]))"
            lister = f"if '--list-cameras' in sys.argv: sys.exit(print({LISTING!r}))"
            (tmp_path / name).write_text(
                f"#!{sys.executable}\nimport os, sys\n{lister}\n{note}\n{body}"
            )
            (tmp_path / name).chmod(0o755)

        def plug(self, node, name):
            (tmp_path / "sys" / node).mkdir(parents=True)
            (tmp_path / "sys" / node / "name").write_text(f"{name}\n")
            (tmp_path / node).touch()

        def unplug(self, node):
            (tmp_path / "sys" / node).rename(tmp_path / f"gone-{node}")
            (tmp_path / node).unlink()

        def arguments(self):
            return (tmp_path / "arguments").read_text()

    return Board()


def first_frame():
    with closing(Source(0).frames()) as frames:
        return next(frames)[0]


def test_a_pi_module_is_read_through_libcamera_with_the_sensors_whole_view(board):
    board.install("rpicam-vid", f"os.execvp('ffmpeg', {PLAY.split()} + ['-'])")
    with Running("--camera", 0) as running:
        assert running.next_event()["gesture"] == "swipe_left"
    assert "--mode 1640:1232 --width 640 --height 480" in board.arguments()


def test_a_busy_pi_module_is_named(board):
    board.install("rpicam-vid", "sys.exit('ERROR: *** failed to acquire camera /base/soc ***')")
    with pytest.raises(GestureError, match="camera 0: it is busy"):
        first_frame()


def test_a_jetson_camera_is_read_through_argus_past_its_chatter(board, sample):
    board.plug("video0", "vi-output, imx219 9-0010")
    play = f"{PLAY} -vf crop=640:360:0:0".split()
    board.install(
        "gst-launch-1.0",
        "print('GST_ARGUS: Creating output stream', flush=True)\n"
        f"os.execvp('ffmpeg', {play} + [sys.argv[-1].replace('fd=', 'pipe:')])",
    )
    assert abs(first_frame().astype(int) - sample[0][0][:360]).mean() < 4
    assert "nvarguscamerasrc sensor-id=0" in board.arguments()


def test_a_webcam_is_found_under_a_new_number_and_its_twin_is_left_alone(board, monkeypatch):
    monkeypatch.setattr(cameras.cv2, "VideoCapture", lambda path, _: path)
    monkeypatch.setattr(cameras, "_webcam_frames", lambda path, _: path[-6:])
    board.plug("video0", "Webcam")
    board.plug("video2", "Webcam")
    connect = cameras.find_camera(0)
    assert connect() == "video0"
    board.unplug("video0")
    with pytest.raises(GestureError, match="unplugged"):
        connect()
    board.plug("video4", "Webcam")
    assert connect() == "video4"


def test_a_busy_or_forbidden_webcam_is_named(board, tmp_path, monkeypatch):
    board.plug("video0", "Webcam")
    with (tmp_path / "video0").open(), pytest.raises(GestureError, match=f"busy: .*{os.getpid()}"):
        first_frame()
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(GestureError, match="usermod -aG video"):
        first_frame()
