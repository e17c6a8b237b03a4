"""Cameras that OpenCV reads itself."""

from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.frames import AnyFrame
from edge_runtime.frames.yuv import YuyvFrame
from edge_runtime.sources.cameras.v4l2 import NO_PERMISSION, Node, nodes
from edge_runtime.sources.jpeg_camera import JpegCamera
from edge_runtime.sources.live import Connect, StampedFrames
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError

WIDTH, HEIGHT = 640, 480
FPS = 30
"""Models look at half of these frames. But at 15, a webcam exposes for longer and blurs a hand."""
SLOWEST_FPS = 15
MOST_DAMAGED = 100
"""After so many damaged frames in a row, the camera is opened again."""
YUYV, MJPEG = cv2.VideoWriter.fourcc(*"YUYV"), cv2.VideoWriter.fourcc(*"MJPG")

Unpack = Callable[[Image], AnyFrame | None]
"""Makes a frame of what OpenCV read, or None of a damaged one."""


def desktop_webcam(number: int) -> Connect:
    return lambda: _frames(cv2.VideoCapture(number), "it does not open. Plug it in.")


def mac_webcam(number: int) -> Connect:
    # OpenCV can show the request for permission only on the main thread, and we read on another.
    cv2.VideoCapture(number).release()
    failure = (
        "it does not open. Plug it in, and allow your terminal to use it in System Settings, "
        "under Privacy & Security, Camera."
    )
    return lambda: _frames(cv2.VideoCapture(number), failure)


class V4l2Webcam:
    """One V4L2 camera, found again under whatever number it comes back with.

    If the user named it by a `link`, it is whatever that link leads to.
    """

    def __init__(self, node: Node, link: Path | None = None) -> None:
        self._node, self._name, self._link = node, node.name, link
        self._links, self._listed = node.links(), node.name and node.is_camera
        self._others = {one for one in nodes() if one.is_camera} - {node}

    def __call__(self) -> StampedFrames:
        node = next((one for one in self._candidates() if one and one.path.exists()), None)
        if not node:
            raise GestureError("it is unplugged. Plug it in again.")
        if node.is_forbidden:
            raise GestureError(NO_PERMISSION)
        failure = (
            f"{node.path} is busy: {holder} has it open. Stop that program."
            if (holder := node.holder())
            else f"{node.path} gives no picture. It may be busy under another user "
            f"(see `sudo fuser {node.path}`), or not be a camera (try another number)."
        )
        return _frames(cv2.VideoCapture(str(node.path), cv2.CAP_V4L2), failure, _ask_v4l2)

    def _candidates(self) -> Iterator[Node | None]:
        if self._link:
            yield Node.at(self._link)
            return
        yield from map(Node.at, self._links)
        if not self._listed:
            yield self._node
        for node in nodes():
            if node.is_camera and node.name == self._name and node not in self._others:
                yield node


def _ask_any(capture: cv2.VideoCapture) -> Unpack:
    """A camera grants the nearest size and rate that it has."""
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FPS, FPS)
    return np.asarray


def _ask_v4l2(capture: cv2.VideoCapture) -> Unpack:
    """YUYV needs no decoding, but some cameras keep up their rate only in MJPEG."""
    for wanted in (YUYV, MJPEG):
        capture.set(cv2.CAP_PROP_FOURCC, wanted)
        converted = _ask_any(capture)
        granted = capture.get(cv2.CAP_PROP_FOURCC)
        if granted == wanted and not 0 < capture.get(cv2.CAP_PROP_FPS) < SLOWEST_FPS:
            break
    if granted not in (YUYV, MJPEG):
        return converted
    capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    if granted == MJPEG:
        camera = JpegCamera()
        return lambda raw: camera.frame(raw.tobytes())
    sides = cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_WIDTH
    height, width = (int(capture.get(side)) for side in sides)
    size = 2 * height * width
    return lambda raw: (
        YuyvFrame(raw.ravel()[:size].reshape(height, width, 2)) if raw.size >= size else None
    )


def _frames(
    capture: cv2.VideoCapture, failure: str, ask: Callable[[cv2.VideoCapture], Unpack] = _ask_any
) -> StampedFrames:
    try:
        unpack, damaged = ask(capture), 0
        if (raw := capture.read()[1]) is None:
            raise GestureError(failure)
        while raw is not None and damaged < MOST_DAMAGED:
            if (frame := unpack(np.asarray(raw))) is None:
                damaged += 1
            else:
                damaged = 0
                yield frame, capture.get(cv2.CAP_PROP_POS_MSEC)
            raw = capture.read()[1]
    finally:
        capture.release()
