"""A program run for each report, without a shell."""

import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from edge_runtime.config import SECRET_VARIABLES
from edge_runtime.outputs.message import Message
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

LONGEST_LINE_BYTES = 4096


class CommandOutput:
    """`{gesture}` in an argument becomes the name, which is also in `$GESTURE`.

    So it is with `{value}` and `$GESTURE_VALUE`, and with the phase and the camera, for a report
    that has them. Any other braces are the program's own.
    """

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

    def send(self, message: Message) -> None:
        with self._starting:
            if self._closed:
                raise GestureError("edge-gesture is stopping.")
            self._process = process = self._start(message)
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

    def _start(self, message: Message) -> "subprocess.Popen[bytes]":
        variables = {k: v for k, v in os.environ.items() if k not in SECRET_VARIABLES}
        fields = _fields(message)
        variables |= {f"GESTURE_{key.upper()}": text for key, text in fields.items()}
        fields["gesture"] = message.name
        return subprocess.Popen(
            [self.name, *(_filled(one, fields) for one in self._arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=variables | {"GESTURE": message.name, "GESTURE_JSON": message.json()},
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


def _fields(message: Message) -> dict[str, str]:
    value = None if message.kind == "gesture" else message.value_text
    fields = {"value": value, "phase": message.phase, "camera": message.camera}
    return {key: text for key, text in fields.items() if text}


def _filled(argument: str, fields: dict[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda found: fields.get(found[1], found[0]), argument)


def _log_lines(pipe: IO[bytes]) -> None:
    with pipe:
        while line := pipe.readline(LONGEST_LINE_BYTES):
            log.info("%s", line.decode(errors="replace").rstrip())
