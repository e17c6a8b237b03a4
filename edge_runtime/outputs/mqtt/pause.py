"""Whether recognition is paused, kept on disk for a start at which the broker is away."""

import logging
import os
from pathlib import Path
from urllib.parse import quote

from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import write_whole

log = logging.getLogger(__name__)


class Pause:
    """It is on while its file exists. Each `switch` has a file of its own."""

    def __init__(self, switch: str) -> None:
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
        self._file = Path(state, "edge-gesture", f"paused-{quote(switch, safe='')}")
        self.on = os.path.exists(self._file)  # noqa: PTH110 (it never raises)
        if self.on:
            log.info("Recognition is still paused. Turn its switch on, or delete %s.", self._file)

    def set(self, on: bool) -> None:
        if on == self.on:
            return
        self.on = on
        log.info("Recognition is %s.", "paused" if on else "on again")
        try:
            if on:
                write_whole(self._file, b"")
            else:
                with error_context(self._file):
                    self._file.unlink(missing_ok=True)
        except GestureError as error:
            log.warning("%s A restart may undo this. Set XDG_STATE_HOME to a folder.", error)
