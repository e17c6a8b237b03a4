"""Compressed video from the network, through OpenCV's FFmpeg."""

import os
import re
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.sources.live import STALL_SECONDS, StampedFrames
from edge_runtime.sources.network.connections import ANSWER_SECONDS
from edge_runtime.sources.pixel_aspect import square_pixels

KEYFRAME_SECONDS = 60.0
"""Nothing can be decoded before a keyframe, and some cameras send few in a quiet room."""
MOST_BAD_PACKETS = 2000

_LONG_PROBE = f"analyzeduration;{KEYFRAME_SECONDS * 1e6:.0f}", "probesize;64000000"
_OPTIONS_VARIABLE = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_environment_lock = threading.Lock()


@contextmanager
def opened_stream(url: str, ca_file: Path | None) -> Iterator[cv2.VideoCapture]:
    """A capture, which may have failed to open."""
    capture = _open(url, ca_file)
    if capture.isOpened() and not capture.get(cv2.CAP_PROP_FRAME_WIDTH):
        # Only a keyframe tells this stream's size, and OpenCV learns it at the start or never.
        capture.release()
        capture = _open(url, ca_file, *_LONG_PROBE)
    try:
        yield capture
    finally:
        capture.release()


def decoded_frames(capture: cv2.VideoCapture) -> StampedFrames:
    """A read fails alike at a bad packet, at the stream's end, and, slowly, on a silent socket."""
    failures = 0
    while failures < MOST_BAD_PACKETS:
        asked = time.monotonic()
        if (frame := capture.read()[1]) is not None:
            failures = 0
            aspect = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
            yield square_pixels(np.asarray(frame), *aspect), capture.get(cv2.CAP_PROP_POS_MSEC)
        elif time.monotonic() - asked > STALL_SECONDS:
            return
        else:
            failures += 1


def _open(url: str, ca_file: Path | None, *options: str) -> cv2.VideoCapture:
    properties = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, int(1000 * KEYFRAME_SECONDS)),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, int(1000 * KEYFRAME_SECONDS)),
        *(cv2.CAP_PROP_N_THREADS, 1),  # Each further thread holds a frame back.
    ]
    with _environment_lock, _environment(_variables(ca_file, options)):
        return cv2.VideoCapture(url, cv2.CAP_FFMPEG, properties)


def _variables(ca_file: Path | None, further: tuple[str, ...]) -> dict[str, str | None]:
    """OpenCV takes FFmpeg's options only from the environment. The user's own come last and win."""
    options = [
        "rtsp_flags;prefer_tcp",  # UDP loses parts of frames on a busy network.
        "allowed_media_types;video",
        f"timeout;{ANSWER_SECONDS * 1e6:.0f}",
        "tls_verify;1",
        "ca_file;" + re.sub(r"[\\'|;]", r"\\\g<0>", str(ca_file)) if ca_file else None,
        *further,
        os.environ.get(_OPTIONS_VARIABLE),
    ]
    # The wheel's OpenSSL looks for certificates in the folder where it was built.
    system = ssl.get_default_verify_paths()
    return {
        _OPTIONS_VARIABLE: "|".join(filter(None, options)),
        "SSL_CERT_FILE": system.cafile,
        "SSL_CERT_DIR": system.capath,
    }


@contextmanager
def _environment(variables: dict[str, str | None]) -> Iterator[None]:
    given = {name: value for name, value in variables.items() if value}
    before = {name: os.environ[name] for name in given if name in os.environ}
    os.environ.update(given)
    try:
        yield
    finally:
        for name in given.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
