"""Making a finished write outlast a power cut."""

import os
from contextlib import suppress
from pathlib import Path


def sync_folder(folder: Path) -> None:
    """A rename is not on the disk until its folder is."""
    with suppress(OSError):  # Windows and some network disks cannot do this.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
