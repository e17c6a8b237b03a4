"""A phone's video, which arrives in small parts and waits in a hidden file of the data set."""

import re
import shutil
import threading
from pathlib import Path

from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import NO_ROOM

LARGEST_BYTES = 1_000_000_000
PART_BYTES = 4_000_000
SPARE_BYTES = 100_000_000
_VIDEO = re.compile(rb"....(ftyp|moov|mdat|wide)|\x1a\x45\xdf\xa3|RIFF....AVI ", re.DOTALL)
"""MP4, MOV, Matroska, WebM or AVI. FFmpeg also plays playlists, which could name any address."""


class Upload:
    """The system's temporary folder is in memory on a Pi, so it is not used."""

    def __init__(self, folder: Path) -> None:
        self._path, self._size = folder / ".upload", 0
        self._writing = threading.Lock()
        self.discard()

    def add(self, part: bytes, offset: int, size: int) -> None:
        """A part at `offset` 0 begins a new video of `size` bytes."""
        with self._writing, error_context("The video"):
            if not offset:
                self._begin(part, size)
            if (size, offset) != (self._size, self._received()) or offset + len(part) > size:
                raise GestureError("a part of it was lost. Import it again.")
            with self._path.open("ab") as file:
                file.write(part)

    def finished(self) -> Path:
        if not self._size or self._received() != self._size:
            raise GestureError("The video has not all arrived. Import it again.")
        return self._path

    def discard(self) -> None:
        self._size = 0
        if self._path.exists():
            self._path.unlink()

    def _begin(self, part: bytes, size: int) -> None:
        self.discard()
        if size > LARGEST_BYTES:
            raise GestureError(f"the limit is {LARGEST_BYTES / 1e9:g} GB. Trim it.")
        if not _VIDEO.match(part):
            raise GestureError("this is not an MP4, MOV, WebM, MKV or AVI file. Choose a video.")
        if shutil.disk_usage(self._path.parent).free < size + SPARE_BYTES:
            raise GestureError(NO_ROOM)
        self._path.touch(0o600)
        self._size = size

    def _received(self) -> int:
        return self._path.stat().st_size if self._size else 0
