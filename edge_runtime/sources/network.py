"""RTSP, and MJPEG over HTTP."""

import os

import cv2
import numpy as np

from edge_runtime.errors import GestureError
from edge_runtime.sources.live import STALL_SECONDS, Frames

SCHEMES = ("rtsp", "rtsps", "http", "https")
START_SECONDS = 8.0
"""How long a stream has to give its first frame."""

# Some cameras have only TCP, and UDP loses parts of frames on a busy network.
os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_flags;prefer_tcp")


def network_frames(url: str) -> Frames:
    options = {
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: 6000,
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: int(1000 * STALL_SECONDS),
        cv2.CAP_PROP_N_THREADS: 1,  # Each further thread holds a frame back.
    }
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, [n for pair in options.items() for n in pair])
    try:
        if not capture.isOpened():
            raise GestureError("it does not answer. Check the address, the login and the network.")
        if url.lower().startswith("http") and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:
            raise GestureError("this is a recording, not a live stream. Download it first.")
        while (frame := capture.read()[1]) is not None:
            yield np.asarray(frame)
    finally:
        capture.release()
