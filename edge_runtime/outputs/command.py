"""A program run for each event, without a shell."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from edge_runtime.config import SECRET_VARIABLES
from edge_runtime.outputs.worker import event_json
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

LONGEST_LINE_BYTES = 4096


class CommandOutput:
    """`{gesture}` in an argument becomes the gesture's name, which is also in `$GESTURE`."""

    def __init__(self, arguments: Sequence[str], timeout_seconds: float) -> None:
        self.name, *self._arguments = arguments
        if not shutil.which(self.name):
            # What follows a space may be arguments, and those may hold a password.
            first, *others = self.name.split() or [""]
            fix = ', and each argument apart, like ["mpc", "next"]' if others else ""
            raise GestureError(
                f"command.run: there is no program {first}{' ...' if others else ''}. "
                f"Give its full path{fix}."
            )
        self._timeout_seconds = timeout_seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._starting, self._closed = threading.Lock(), False

    def send(self, event: Event) -> None:
        with self._starting:
            if self._closed:
                raise GestureError("edge-gesture is stopping.")
            self._process = process = self._start(event)
        # Its output joins our log, since stdout is for events and stderr may be full.
        reader = threading.Thread(target=_log_lines, args=[process.stdout], daemon=True)
        reader.start()
        try:
            process.wait(self._timeout_seconds)
        except subprocess.TimeoutExpired:
            self._kill()
            raise GestureError(
                f"it took over {self._timeout_seconds:g} s and was stopped."
            ) from None
        reader.join(0.2)  # No longer, since it may have left a program running on purpose.
        if process.returncode:
            raise GestureError(f"it failed with status {process.returncode}.")

    def close(self) -> None:
        """Stop the program if it is still running, with all that it started."""
        with self._starting:
            self._closed = True
        self._kill()

    def _start(self, event: Event) -> "subprocess.Popen[bytes]":
        variables = {k: v for k, v in os.environ.items() if k not in SECRET_VARIABLES}
        return subprocess.Popen(
            [self.name, *(one.replace("{gesture}", event.gesture) for one in self._arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=variables | {"GESTURE": event.gesture, "GESTURE_JSON": event_json(event)},
            start_new_session=True,
        )

    def _kill(self) -> None:
        if (process := self._process) and process.returncode is None:
            with suppress(ProcessLookupError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            with suppress(subprocess.TimeoutExpired):
                process.wait(1.0)


def _log_lines(pipe: IO[bytes]) -> None:
    with pipe:
        while line := pipe.readline(LONGEST_LINE_BYTES):
            log.info("%s", line.decode(errors="replace").rstrip())
