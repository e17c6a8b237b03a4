"""Writing a file so that it is either whole or untouched."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from edge_runtime.support.errors import GestureError, error_context

NO_ROOM = "the disk is full, or limits the size of a file. Free some space, or use another disk."


@contextmanager
def atomic_path(path: Path, private: bool = False) -> Iterator[Path]:
    """A hidden path beside `path`, which takes its place if the block ends without an error.

    A `private` file, and any folder made for it, is its owner's alone from the first byte. Any
    other file keeps the mode and the owner of the one that it replaces.
    """
    draft = path.with_name(f".partial-{uuid4().hex[:8]}{path.suffix}")
    with error_context(path), _naming_the_disk():
        make_folder(path.parent, private)
        try:
            if private or path.exists():
                draft.touch(0o600)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if not private and path.exists():
                with suppress(PermissionError):  # FAT has neither, and only root may give it away.
                    shutil.copymode(path, draft)
                    if sys.platform != "win32":
                        os.chown(draft, path.stat().st_uid, path.stat().st_gid)
            draft.replace(path)
            sync_folder(path.parent)
        finally:
            draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, private: bool = False) -> None:
    with atomic_path(path, private) as draft:
        draft.write_bytes(data)


def make_folder(folder: Path, private: bool = False) -> None:
    """Make `folder` and its parents. One that is there already keeps its mode."""
    for one in (*reversed(folder.parents), folder):
        if not one.is_dir():
            one.mkdir(0o700 if private else 0o777, exist_ok=True)


def sync_folder(folder: Path) -> None:
    """A rename is not on the disk until its folder is."""
    with suppress(OSError):  # Windows and some network disks cannot do this.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _naming_the_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise GestureError(NO_ROOM) from error
        raise
