"""Whether recognition is paused, kept on disk for a start at which the broker is away."""

import logging
import os
from pathlib import Path

from edge_runtime.outputs.mqtt.state_files import keep

log = logging.getLogger(__name__)


class Pause:
    """It is on while its file exists."""

    def __init__(self, camera: str, file: Path) -> None:
        self._camera, self._file = camera, file
        self.on = os.path.exists(file)  # noqa: PTH110 (it never raises)
        if self.on:
            message = "%s: Recognition is still paused. Turn its switch on, or delete %s."
            log.info(message, camera, file)

    def set(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            log.info("%s: Recognition is %s.", self._camera, "paused" if on else "on again")
            keep(self._file, b"" if on else None)
