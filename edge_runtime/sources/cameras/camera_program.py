"""Running a program that pipes a camera's frames to us, as planar YUV 4:2:0."""

import os
import re
import select
import signal
import subprocess
import time
from dataclasses import dataclass

import numpy as np

from edge_runtime.frames.yuv import Encoding, PlanarFrame
from edge_runtime.sources.cameras.v4l2 import NO_PERMISSION
from edge_runtime.sources.live import STALL_SECONDS, StampedFrames
from edge_runtime.support.errors import GestureError

WIDTH = 640
"""A multiple of 128, so that neither program pads the rows of its YUV planes."""
FIRST_FRAME_SECONDS, STOP_SECONDS = 10.0, 3.0
MOST_DEVICE_TIMEOUTS = 3
"""rpicam-vid restarts a silent sensor about once a second, for ever."""


@dataclass(frozen=True)
class CameraProgram:
    command: list[str]
    height: int
    full_range: bool
    """Whether its levels run from 0 to 255, and not from 16 to 235."""
    on_stdout: bool
    """Otherwise it is told where to write by a last argument, `fd=N`."""

    def frames(self) -> StampedFrames:
        reading, writing = os.pipe()
        with os.fdopen(reading, "rb", 0), self._start(writing) as process:
            assert process.stderr
            pipes = _Pipes(reading, process.stderr.fileno())
            try:
                count, patience = 0, FIRST_FRAME_SECONDS
                while planes := pipes.read(WIDTH * self.height * 3 // 2, patience):
                    count, patience = count + 1, STALL_SECONDS
                    yield self._frame(planes), count
                raise GestureError(self._explain(pipes.said))
            finally:
                # Argus keeps the camera unless its client shuts down, as it does on SIGINT alone.
                process.send_signal(signal.SIGINT)
                pipes.drain(STOP_SECONDS)
                process.kill()

    def _start(self, pipe: int) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                self.command if self.on_stdout else [*self.command, f"fd={pipe}"],
                stdin=subprocess.DEVNULL,
                stdout=pipe if self.on_stdout else subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[pipe],
                # Argus fails on a display that it cannot use, such as one forwarded by ssh.
                env={name: value for name, value in os.environ.items() if name != "DISPLAY"},
                # Ctrl-C must not reach it too: a second SIGINT cuts its shutdown short.
                start_new_session=True,
            )
        except FileNotFoundError:
            raise GestureError(f"it needs {self.command[0]}. Install it with apt.") from None
        finally:
            os.close(pipe)

    def _frame(self, planes: bytearray) -> PlanarFrame:
        rows = np.frombuffer(planes, np.uint8).reshape(-1, WIDTH)
        cb, cr = rows[self.height :].reshape(2, self.height // 2, WIDTH // 2)
        return PlanarFrame([rows[: self.height], cb, cr], Encoding(self.full_range))

    def _explain(self, said: str) -> str:
        if re.search("failed to acquire|in use|busy|Failed to create CaptureSession", said):
            return "it is busy. Stop the other program that uses it."
        if re.search("Permission denied|Could not open any dmaHeap", said):
            return NO_PERMISSION
        if "Device timeout" in said:
            return "its sensor does not answer (Device timeout). Power off, and reseat its ribbon."
        last = (said.strip().splitlines() or ["nothing"])[-1]
        return f"{self.command[0]} sends no frames, and last said: {last}. Check its ribbon."


class _Pipes:
    """A program's frames and its messages, read together so that it blocks on neither."""

    def __init__(self, frames: int, messages: int) -> None:
        self._frames, self._open = frames, [frames, messages]
        self.said = ""
        """The end of what it has said since its last frame."""

    def read(self, size: int, seconds: float) -> bytearray | None:
        """The next `size` bytes, if they come in time. Messages do not extend the time."""
        data, deadline = bytearray(), time.monotonic() + seconds
        while len(data) < size:
            chunk = self._chunk(size - len(data), deadline)
            if chunk is None or self.said.count("Device timeout") >= MOST_DEVICE_TIMEOUTS:
                return None
            data += chunk
        self.said = ""
        return data

    def drain(self, seconds: float) -> None:
        """Wait for the program to end, which it cannot do while a pipe is full."""
        deadline = time.monotonic() + seconds
        while self._chunk(65536, deadline) is not None:
            pass

    def _chunk(self, most: int, deadline: float) -> bytes | None:
        """Some bytes of a frame, perhaps none. None once the time is up or the program has gone."""
        if not self._open or (left := deadline - time.monotonic()) <= 0:
            return None
        chunk = b""
        for pipe in select.select(self._open, [], [], left)[0]:
            if not (data := os.read(pipe, most if pipe == self._frames else 4096)):
                self._open.remove(pipe)
            elif pipe == self._frames:
                chunk = data
            else:
                self.said = (self.said + data.decode(errors="replace"))[-4096:]
        return chunk
