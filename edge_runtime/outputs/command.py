"""A program run for each event, without a shell."""

import os
import shutil
import signal
import subprocess
from collections.abc import Sequence

from edge_runtime.errors import GestureError
from edge_runtime.outputs.outlet import Send, event_json
from edge_runtime.spotter import Event


def command(arguments: Sequence[str], timeout_seconds: float) -> Send:
    """`{gesture}` in an argument becomes the gesture's name, which is also in `$GESTURE`."""
    program = arguments[0]
    if not shutil.which(program):
        raise GestureError(f"command.run: there is no program {program}. Give its full path.")

    def send(event: Event) -> None:
        filled = [one.replace("{gesture}", event.gesture) for one in arguments[1:]]
        variables = os.environ | {"GESTURE": event.gesture, "GESTURE_JSON": event_json(event)}
        # Its output joins our log, since stdout is for events.
        with subprocess.Popen(
            [program, *filled],
            stdin=subprocess.DEVNULL,
            stdout=2,
            env=variables,
            start_new_session=True,
        ) as process:
            try:
                process.wait(timeout_seconds)
            except subprocess.TimeoutExpired:
                raise GestureError(f"it took over {timeout_seconds:g} s and was stopped.") from None
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
        if process.returncode:
            raise GestureError(f"it failed with status {process.returncode}.")

    return send
