"""Where what was set through the broker is kept, so that it outlasts a restart."""

import logging
import os
from pathlib import Path
from urllib.parse import quote

from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import write_whole

log = logging.getLogger(__name__)


def state_file(name: str) -> Path:
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
    return Path(state, "edge-gesture", quote(name, safe=""))


def keep(file: Path, data: bytes | None) -> None:
    """None removes the file. A disk that cannot be written costs only a warning."""
    try:
        if data is not None:
            write_whole(file, data)
        else:
            with error_context(file):
                file.unlink(missing_ok=True)
    except GestureError as error:
        log.warning("%s A restart may undo this. Set XDG_STATE_HOME to a folder.", error)
