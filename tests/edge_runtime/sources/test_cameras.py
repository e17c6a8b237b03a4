"""Stand-ins for the camera programs and for the kernel's files. No real board runs these."""

import os
import sys
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from edge_runtime import GestureError
from edge_runtime.sources import Source
from edge_runtime.sources.cameras import camera_program, selection, v4l2, webcams
from tests.helpers import SAMPLE, Running, program

LISTING = """Available cameras
-----------------
0 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
"""
PLAY = f"ffmpeg -v error -re -i {SAMPLE} -f rawvideo -pix_fmt".split()
RPICAM = f"os.execvp('ffmpeg', {PLAY} + ['yuvj420p', '-'])"
# It shuts down on SIGINT alone, and only once the frame that it is writing has been taken.
ARGUS = f"""
if 'DISPLAY' in os.environ: sys.exit('nvbufsurftransform: Could not get EGL display connection')
print('GST_ARGUS: Creating output stream', flush=True)
stopped = []
signal.signal(signal.SIGINT, lambda *_: stopped.append(True))
rows = re.search(r'I420,width=640,height=(\\d+)', ' '.join(sys.argv))[1]
frame = subprocess.check_output({PLAY} + f'yuv420p -vf crop=640:{{rows}}:0:0 -frames 1 -'.split())
with open(int(sys.argv[-1].removeprefix('fd=')), 'wb') as pipe:
    while not stopped: pipe.write(frame)
    pipe.write(frame)
open(sys.argv[0] + '.released', 'w')
"""
PI_CODECS = "bcm2835-codec-decode", "bcm2835-isp-capture0", "rpivid", "rpi-hevc-dec", "pispbe-input"


@pytest.fixture
def board(tmp_path, monkeypatch):
    program("ffmpeg")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(v4l2, "DEVICES", tmp_path)
    monkeypatch.setattr(v4l2, "SYSFS", tmp_path / "sys")
    link = tmp_path / "v4l/by-id/usb-Webcam-video-index0"
    link.parent.mkdir(parents=True)

    class Board:
        by_id = link

        def install(self, name, body, listing=LISTING):
            (tmp_path / name).write_text(
                f"#!{sys.executable}\nimport os, re, signal, subprocess, sys, time\n"
                f"if '--list-cameras' in sys.argv: sys.exit(print({listing!r}))\n"
                f"open({str(tmp_path / 'arguments')!r}, 'w').write(' '.join(sys.argv[1:]))\n{body}"
            )
            (tmp_path / name).chmod(0o755)

        def plug(self, node, name, index=0, linked=False):
            (tmp_path / "sys" / node).mkdir(parents=True)
            (tmp_path / "sys" / node / "name").write_text(f"{name}\n")
            (tmp_path / "sys" / node / "index").write_text(f"{index}\n")
            (tmp_path / node).touch()
            if linked:
                link.symlink_to(f"../../{node}")

        def unplug(self, node):
            (tmp_path / "sys" / node).rename(tmp_path / f"gone-{node}")
            (tmp_path / node).unlink()
            link.unlink(missing_ok=True)

        def arguments(self):
            return (tmp_path / "arguments").read_text()

    return Board()


@pytest.fixture
def opened(monkeypatch):
    """Stands in for OpenCV's capture, and lists what was opened, and on which thread."""
    places = []

    class Capture:
        def __init__(self, place, *_):
            places.append((str(place).rpartition("/")[2], threading.current_thread()))

        def read(self):
            return True, np.zeros((480, 640, 3), np.uint8)

        set = get = release = lambda *_: 0

    monkeypatch.setattr(webcams.cv2, "VideoCapture", Capture)
    return places


def first_frame(place=0, **settings):
    with closing(Source(place, **settings).frames()) as frames:
        return next(frames)[0].astype(int)


def limited_yuyv(picture):
    return cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_YUYV).reshape(1, -1)


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].reshape(1, -1)


@pytest.mark.parametrize(
    ("rates", "chosen"),
    [
        ({"MJPG": 30, "YUYV": 30}, "YUYV"),
        ({"YUYV": 5, "MJPG": 30}, "MJPG"),
        ({"MJPG": 30}, "MJPG"),
        ({"YUYV": 5}, "YUYV"),
        ({"NV12": 30}, "converted"),
    ],
)
def test_a_webcam_gives_the_cheapest_format_that_keeps_up(
    board, monkeypatch, sample, rates, chosen
):
    picture, sent = sample[0][0], set()

    class Capture:
        """As V4L2 does, it keeps its format when it is asked for one that it lacks."""

        def __init__(self, *_):
            self.format, self.asked = next(iter(rates)), {cv2.CAP_PROP_CONVERT_RGB: 1}

        def set(self, name, value):
            self.asked[name] = value
            if name == cv2.CAP_PROP_FOURCC and value.to_bytes(4, "little").decode() in rates:
                self.format = value.to_bytes(4, "little").decode()

        def get(self, name):
            granted = {
                cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*self.format),
                cv2.CAP_PROP_FPS: rates[self.format],
            }
            return float((self.asked | granted).get(name, 0))

        def read(self):
            kind = "converted" if self.asked[cv2.CAP_PROP_CONVERT_RGB] else self.format
            sent.add(kind)
            return True, {"converted": np.array, "YUYV": limited_yuyv, "MJPG": jpeg}[kind](picture)

        def release(self):
            pass

    monkeypatch.setattr(webcams.cv2, "VideoCapture", Capture)
    board.plug("video0", "Webcam")
    assert abs(first_frame() - picture).mean() < 2
    assert sent == {chosen}


def test_a_pi_module_is_read_through_libcamera_with_the_sensors_whole_view(board):
    board.install("rpicam-vid", RPICAM)
    with Running("--camera", 0) as running:
        assert running.next_event()["gesture"] == "swipe_left"
    assert "--mode 1640:1232 --width 640 --height 480" in board.arguments()


@pytest.mark.parametrize(("position", "flag"), [(None, "default"), (0.0, "0.0"), (2.5, "2.5")])
def test_a_pi_module_has_true_colours_and_a_lens_that_stays_put(board, sample, position, flag):
    board.install("rpicam-vid", RPICAM.replace("'-']", "'-vf', 'trim=end_frame=1,loop=-1:1', '-']"))
    assert abs(first_frame(lens_position=position) - sample[0][0]).mean() < 2
    assert f"--lens-position {flag} " in board.arguments()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ERROR: Device timeout detected, attempting a restart!!!", "Device timeout.*ribbon"),
        ("ERROR: *** failed to acquire camera /base/soc ***", "camera 0: it is busy"),
        ("Could not open any dmaHeap device", "usermod -aG video"),
        ("Anything else", "last said: Anything else"),
    ],
)
def test_a_module_that_complains_for_ever_is_given_up(board, monkeypatch, line, words):
    monkeypatch.setattr(camera_program, "FIRST_FRAME_SECONDS", 2)
    board.install(
        "rpicam-vid",
        "signal.signal(signal.SIGINT, signal.SIG_DFL)\n"
        f"while True: print({line!r}, file=sys.stderr); time.sleep(0.2)",
    )
    with pytest.raises(GestureError, match=words):
        first_frame()


def test_a_pi_module_does_not_hide_the_webcam_at_video0(board, opened, tmp_path):
    board.install("rpicam-vid", RPICAM)
    board.plug("video0", "Webcam", linked=True)
    board.plug("video1", "Webcam", index=1)
    board.plug("video2", "unicam-image")
    assert selection.list_cameras() == ["0 (imx219)", f"1 (Webcam at {board.by_id})"]
    for place in (1, str(tmp_path / "video0"), str(board.by_id)):
        first_frame(place)
    assert [name for name, _ in opened] == ["video0"] * 3
    with pytest.raises(GestureError, match=r"Pi camera port.*choose from 0 \(imx219\)"):
        first_frame(2)


def test_codecs_are_neither_offered_nor_opened(board):
    for number, name in enumerate(PI_CODECS, 10):
        board.plug(f"video{number}", name)
    board.plug("video2", "Studio Display Camera")
    with pytest.raises(GestureError, match=r"no .*video0.*choose from 2 \(Studio[^,]*\)\.$"):
        first_frame()
    with pytest.raises(GestureError, match="bcm2835-codec-decode, and not a camera"):
        first_frame(10)


def test_a_missing_video_group_is_not_blamed_on_the_ribbon(board, monkeypatch):
    board.install("rpicam-vid", "", listing="No cameras available!")
    board.plug("video2", "rp1-cfe-csi2_ch0")
    with pytest.raises(GestureError, match="ribbon"):
        first_frame(2)
    monkeypatch.setattr(os, "access", lambda *_: False)
    for number in (0, 2):
        with pytest.raises(GestureError, match="usermod -aG video"):
            first_frame(number)


@pytest.mark.parametrize(
    ("number", "mode", "rows"), [(0, "1920,height=1080", 360), (1, "1640,height=1232", 480)]
)
def test_each_jetson_sensor_is_read_whole_and_released(
    board, sample, tmp_path, monkeypatch, number, mode, rows
):
    monkeypatch.setenv("DISPLAY", "localhost:10.0")
    board.plug("video0", "vi-output, imx477 9-001a")
    board.plug("video1", "vi-output, imx219 10-0010", index=1)
    board.install("gst-launch-1.0", ARGUS)
    assert abs(first_frame(number) - sample[0][0][:rows]).mean() < 2
    assert f"sensor-id={number} ! video/x-raw(memory:NVMM),width={mode}," in board.arguments()
    assert (tmp_path / "gst-launch-1.0.released").exists()


@pytest.mark.parametrize("by_id", [False, True])
def test_a_webcam_is_found_under_a_new_number_and_its_twin_is_left_alone(board, opened, by_id):
    board.plug("video0", "Webcam", linked=by_id)
    board.plug("video2", "Webcam")
    connect = selection.find_camera(board.by_id if by_id else 0)
    connect()
    board.unplug("video0")
    with pytest.raises(GestureError, match="unplugged"):
        connect()
    board.plug("video4", "Webcam", linked=by_id)
    connect()
    assert [name for name, _ in opened] == ["video0", "video4"]


def test_only_a_devices_path_is_live_whether_or_not_it_is_plugged_in(board, tmp_path):
    (tmp_path / "hall").symlink_to("video3")
    assert all(Source(str(tmp_path / name)).live for name in ("video3", "hall", board.by_id))
    assert not any(Source(str(tmp_path / name)).live for name in ("shm/video3", "video3.mp4"))
    with pytest.raises(GestureError, match="index0: it is not plugged in"):
        first_frame(str(board.by_id))


def test_a_busy_or_forbidden_webcam_is_named(board, tmp_path, monkeypatch):
    board.plug("video0", "Webcam")
    with (tmp_path / "video0").open(), pytest.raises(GestureError, match=f"busy: .*{os.getpid()}"):
        first_frame()
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(GestureError, match="usermod -aG video"):
        first_frame()


def test_macos_is_asked_for_its_camera_on_the_main_thread(opened, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    first_frame()
    assert opened[0] == ("0", threading.main_thread())
