"""Cameras that OpenCV reads itself."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.sources.cameras.v4l2 import NO_PERMISSION, Node, nodes
from edge_runtime.sources.live import Connect, StampedFrames
from edge_runtime.support.errors import GestureError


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
        return _frames(cv2.VideoCapture(str(node.path), cv2.CAP_V4L2), failure)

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


def _frames(capture: cv2.VideoCapture, failure: str) -> StampedFrames:
    try:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
        if (frame := capture.read()[1]) is None:
            raise GestureError(failure)
        while frame is not None:
            yield np.asarray(frame), capture.get(cv2.CAP_PROP_POS_MSEC)
            frame = capture.read()[1]
    finally:
        capture.release()
