import itertools
import os
import ssl
import struct
import subprocess
import sys
from contextlib import closing

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_runtime import GestureError, Recognizer
from edge_runtime.sources import Source, live
from edge_runtime.sources.network import streams
from edge_runtime.sources.network.jpeg_stream import split_jpegs
from tests.edge_runtime.network_cameras import LOGIN, certificate, http_camera, paced, rtsp_camera
from tests.helpers import SAMPLE, ffmpeg, moving_square

JPEGS = [cv2.imencode(".jpg", frame)[1].tobytes() for frame, _ in moving_square()]
SHAPE = 120, 160, 3
MULTIPART = {"Content-Type": "multipart/x-mixed-replace;boundary=next"}
PART = b"Content-Type: image/jpeg\r\n\r\n%b\r\n"


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(streams, "START_SECONDS", 0)


def frames_of(url, count=1, **settings):
    with closing(Source(url, **settings).frames()) as frames:
        return [frame for frame, _ in itertools.islice(frames, count)]


def stream(_):
    return 200, MULTIPART, paced([b"--next\r\n" + PART % one for one in JPEGS])


def video(path, *options):
    """A still picture with pixels twice as wide as they are tall."""
    still = "trim=end_frame=1,loop=-1:1,scale=160:240,setdar=4/3"
    codec = "mjpeg" if path.suffix == ".jpg" else "libx264"
    ffmpeg("-i", SAMPLE, "-vf", still, "-c:v", codec, "-t", 4, "-bf", 0, "-g", 5, *options, path)
    return path


def transport_stream(path):
    data = path.read_bytes()
    parts = [data[at : at + 188 * 4] for at in range(0, len(data), 188 * 4)]
    return lambda _: (200, {"Content-Type": "video/mp2t"}, paced(parts, 200))


@pytest.mark.parametrize(
    ("headers", "form"),
    [
        (MULTIPART, b"--next\r\n" + PART),
        (MULTIPART, PART + b"--next\r\n"),
        (MULTIPART, b"--another\nContent-Length: 5\n\n%b"),
        ({"Content-Type": "application/octet-stream"}, b"--ffmpeg\r\n" + PART),
        ({"Content-Type": "video/x-motion-jpeg"}, b"%b"),
    ],
)
def test_a_jpeg_stream_is_read_however_it_is_framed(headers, form):
    with http_camera(lambda _: (200, headers, paced([form % one for one in JPEGS]))) as camera:
        first, second = frames_of(camera.url, 2)
    assert first.shape == SHAPE
    assert (first != second).any()
    assert len(camera.logins) == 1


@pytest.mark.parametrize("fps", [15, 0])
def test_snapshots_are_polled_even_of_a_still_scene(fps):
    pictures = paced(JPEGS, fps) if fps else itertools.repeat(JPEGS[0])
    reports = []
    with (
        http_camera(lambda _: (200, {"Content-Type": "image/jpeg"}, [next(pictures)])) as camera,
        closing(Source(f"{camera.url}/shöt.jpg?a=%20").frames(reports.append)) as frames,
    ):
        assert [frame.shape for frame, _ in itertools.islice(frames, 6)] == [SHAPE] * 6
    assert reports == [None]


@given(st.lists(st.integers(1, 3000), min_size=1), st.binary(max_size=40))
def test_pictures_are_split_whole_past_thumbnails_junk_and_cut_off_ones(sizes, junk):
    thumbnail = b"\xff\xe1" + struct.pack(">H", len(JPEGS[1]) + 2) + JPEGS[1]
    pictures = [JPEGS[0][:2] + thumbnail + JPEGS[0][2:], JPEGS[2]]
    data = junk.replace(b"\xff", b"").join([b"", pictures[0], JPEGS[3][:-100], pictures[1]])
    cuts = [*itertools.accumulate(sizes, initial=0), None]
    assert list(split_jpegs(data[start:end] for start, end in itertools.pairwise(cuts))) == pictures


@given(
    st.lists(st.integers(1, 3000), min_size=1),
    st.lists(st.sampled_from([0, 0, 0, -2, 2, -500, 500]), min_size=6, max_size=6),
)
def test_no_picture_is_lost_when_right_lengths_turn_wrong(sizes, errors):
    pictures = JPEGS[:8]
    parts = [
        b"--next\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(one) + error, one)
        for one, error in zip(pictures, [0, *errors, 0], strict=True)
    ]
    data = b"".join(parts)
    assert list(split_jpegs(parts)) == pictures
    assert list(split_jpegs([*parts[:2], b"".join(parts[2:5]), *parts[5:]])) == pictures
    cuts = [*itertools.accumulate(sizes, initial=0), None]
    assert list(split_jpegs(data[start:end] for start, end in itertools.pairwise(cuts))) == pictures


def test_a_jpegs_pixel_aspect_is_honoured(tmp_path):
    jpeg = video(tmp_path / "one.jpg", "-frames", 1).read_bytes()
    with http_camera(lambda _: (200, MULTIPART, paced([jpeg]))) as camera:
        assert frames_of(camera.url)[0].shape == SHAPE


def huge_picture():
    at = JPEGS[0].index(b"\xff\xc0") + 5
    return JPEGS[0][:at] + struct.pack(">HH", 30_000, 30_000) + JPEGS[0][at + 4 :]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((200, {"Content-Type": "text/html"}, [b"<img src='/stream'>"]), "this is a web page"),
        ((200, {}, [b"\n<!DOCTYPE html>"]), "this is a web page"),
        ((200, {"Content-Type": "image/png"}, [b"\x89PNG"]), "not a JPEG"),
        ((200, {"Content-Length": len(b"".join(JPEGS))}, JPEGS), "Download it"),
        ((200, MULTIPART, [huge_picture()]), "30000x30000, over the limit"),
        ((200, MULTIPART, itertools.repeat(bytes(65536))), "16 MB without a whole JPEG"),
        ((404, {}, []), "no such stream"),
        ((403, {}, []), "forbids"),
        ((401, {"WWW-Authenticate": "Bearer"}, []), "kind of login"),
        ((401, {}, []), "wrong login"),
    ],
)
def test_what_is_not_a_stream_is_named(answer, words):
    with http_camera(lambda _: answer) as camera, pytest.raises(GestureError, match=words):
        frames_of(camera.url.replace("//", f"//{LOGIN}@"))


def test_a_picture_that_trickles_is_given_up(monkeypatch):
    monkeypatch.setattr("edge_runtime.sources.network.http_camera.ANSWER_SECONDS", 1)
    trickle = itertools.chain([JPEGS[0][:-2]], paced([b"\0"]))
    with (
        http_camera(lambda _: (200, MULTIPART, trickle)) as camera,
        pytest.raises(GestureError, match="no frames"),
    ):
        frames_of(camera.url)


def test_a_recording_is_not_looped(tmp_path):
    data = video(tmp_path / "clip.mp4", "-movflags", "faststart").read_bytes()
    with (
        http_camera(lambda _: (200, {}, [data])) as camera,
        pytest.raises(GestureError, match="Download it"),
    ):
        frames_of(camera.url)


@pytest.mark.parametrize("scheme", ["Basic", "Digest"])
def test_an_http_login_works_and_a_wrong_one_is_tried_once(scheme, monkeypatch):
    monkeypatch.setattr(streams, "START_SECONDS", 60)
    with http_camera(stream, scheme) as camera:
        for login in ("", "me:SECRET@"):
            with pytest.raises(GestureError, match="wrong login") as refusal:
                frames_of(camera.url.replace("//", f"//{login}"))
            assert "SECRET" not in str(refusal.value)
        assert len(list(filter(None, camera.logins))) == 1
        assert frames_of(camera.url.replace("//", f"//{LOGIN}@") + "/video?size=2")


@pytest.mark.parametrize("scheme", ["Basic", "Digest"])
def test_a_redirect_takes_no_login_to_another_server(scheme):
    with (
        http_camera(stream, scheme) as other,
        http_camera(lambda _: (302, {"Location": other.url}, []), scheme) as camera,
        pytest.raises(GestureError, match="login"),
    ):
        frames_of(camera.url.replace("//", f"//{LOGIN}@"))
    assert other.logins == [None]


def test_a_redirect_is_followed_unless_it_gives_up_tls(tmp_path):
    cert = certificate(tmp_path)
    with http_camera(stream) as plain:
        moved = 302, {"Location": plain.url}, []
        with http_camera(lambda _: moved) as camera:
            assert frames_of(camera.url)
        with (
            http_camera(lambda _: moved, cert=cert) as camera,
            pytest.raises(GestureError, match="302"),
        ):
            frames_of(camera.url, ca_file=cert)


@pytest.mark.parametrize("kind", ["jpeg", "ts", "rtsps"])
def test_tls_trusts_the_system_or_a_ca_file_and_nothing_else(tmp_path, monkeypatch, kind):
    cert, clip = certificate(tmp_path / "a"), video(tmp_path / "clip.ts")
    own = tmp_path / "it's;mine|.pem"
    own.write_bytes(cert.read_bytes())
    server = (
        rtsp_camera(tmp_path, clip, cert=cert)
        if kind == "rtsps"
        else http_camera(stream if kind == "jpeg" else transport_stream(clip), cert=cert)
    )
    with server as camera:
        url = getattr(camera, "url", camera)
        for ca_file in (None, certificate(tmp_path / "b")):
            with pytest.raises(GestureError, match=r"certificate is not trusted.*ca_file"):
                frames_of(url, ca_file=ca_file)
        before = dict(os.environ)
        assert frames_of(url, ca_file=own)[0].shape == SHAPE
        assert os.environ == before
        # As if it were installed where this system's OpenSSL looks.
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        monkeypatch.setattr("ssl.SSLContext.load_default_certs", trusting(cert))
        paths = ssl.get_default_verify_paths()._replace(cafile=str(cert))
        monkeypatch.setattr("ssl.get_default_verify_paths", lambda: paths)
        assert frames_of(url)[0].shape == SHAPE


def trusting(cert):
    return lambda context, *_: context.load_verify_locations(cert)


def test_a_certificate_for_another_host_or_a_bad_ca_file_is_named(tmp_path):
    cert = certificate(tmp_path, "DNS:elsewhere.invalid")
    with (
        http_camera(stream, cert=cert) as camera,
        pytest.raises(GestureError, match="name that is in the certificate"),
    ):
        frames_of(camera.url, ca_file=cert)
    with pytest.raises(GestureError, match=r"server\.key: it holds no certificate"):
        Source(camera.url, ca_file=cert.with_suffix(".key"))


@pytest.mark.parametrize("scheme", ["basic", "digest"])
def test_rtsp_tells_a_wrong_login_from_a_wrong_path(tmp_path, scheme):
    with rtsp_camera(tmp_path, video(tmp_path / "clip.mp4"), scheme) as url:
        with pytest.raises(GestureError, match="wrong login"):
            frames_of(url.replace("hunter2", "other"))
        with pytest.raises(GestureError, match="no such stream"):
            frames_of(f"{url}2")
    with pytest.raises(GestureError, match="does not answer"):
        frames_of(url)


@pytest.mark.parametrize("seconds", [10, pytest.param(20, marks=pytest.mark.slow)])
def test_a_quiet_room_with_rare_keyframes_starts_and_is_not_called_frozen(
    tmp_path, monkeypatch, seconds
):
    monkeypatch.setattr(live, "FROZEN_SECONDS", 0.5)
    room = f"scale=320:240,trim=end=3.6,tpad=start_mode=clone:start_duration=2:stop={15 * seconds}"
    options = f"-t {seconds} -preset veryfast -bf 0 -g {15 * seconds} -sc_threshold 0"
    ffmpeg("-i", SAMPLE, "-vf", f"{room}:stop_mode=clone", *options.split(), tmp_path / "room.mp4")
    reports = []
    with (
        rtsp_camera(tmp_path, tmp_path / "room.mp4") as url,
        closing(Source(url).frames(reports.append)) as frames,
    ):
        watched = itertools.takewhile(lambda one: one[1] < 4 * seconds, frames)
        assert next(Recognizer().events(watched)).gesture == "swipe_left"
    assert reports == [None]


def test_a_stream_starts_though_only_a_distant_keyframe_tells_its_size(tmp_path):
    whole = video(tmp_path / "whole.ts", "-t", 24, "-g", 300, "-sc_threshold", 0)
    ffmpeg("-i", whole, "-ss", 2, "-c", "copy", "-copyinkf", tmp_path / "joined.ts")
    with http_camera(transport_stream(tmp_path / "joined.ts")) as camera:
        assert frames_of(camera.url)[0].shape == SHAPE


def test_importing_leaves_the_hosts_environment_and_logging_alone():
    check = """
import os, cv2
logging = getattr(cv2.utils, "logging", cv2)
before = dict(os.environ), logging.getLogLevel()
from edge_runtime import Recognizer
from edge_runtime.sources import Source
assert (dict(os.environ), logging.getLogLevel()) == before, os.environ.keys() - before[0].keys()
"""
    clean = {name: value for name, value in os.environ.items() if not name.startswith("OPENCV")}
    subprocess.run([sys.executable, "-c", check], env=clean, check=True)
