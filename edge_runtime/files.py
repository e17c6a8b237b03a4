"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from edge_runtime.errors import about


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden path beside `path`, which takes its place if the block ends without an error."""
    draft = path.with_name(f".partial-{uuid4().hex[:8]}{path.suffix}")
    with about(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
