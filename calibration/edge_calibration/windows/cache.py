"""Each clip's features, extracted in parallel once and kept on disk.

Training maps a file only while it reads from it, so memory does not grow with the data.
"""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import edge_runtime
from edge_calibration.data.clips import Clip, none_readable
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import atomic_path

log = logging.getLogger(__name__)

Arrays = Mapping[str, NDArray[Any]]
Tracker = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes on so many results as they come, and shows the progress."""

_KEY_LENGTH = 32


def cached(
    clips: Sequence[Clip],
    identity: Callable[[Clip], object],
    features: Callable[[Clip], Arrays],
    folder: Path,
    track: Tracker = lambda results, _: results,
) -> tuple[list[tuple[Clip, Path]], list[str]]:
    """The file of each clip that could be read, and a message for each that could not.

    A clip's `identity` must change whenever its `features` may have.
    """

    def fetch(clip: Clip) -> tuple[Clip, Path] | str:
        try:
            with error_context(clip):
                key = hashlib.sha256(repr(identity(clip)).encode()).hexdigest()[:_KEY_LENGTH]
                file = folder / f"{key}.npy"
                try:
                    read_arrays(file)
                    os.utime(file, ns=(time.time_ns(), file.stat().st_mtime_ns))  # For `trim`.
                    return clip, file
                except (OSError, EOFError, ValueError):
                    arrays = features(clip)
        except GestureError as problem:
            return str(problem)
        write_arrays(file, arrays)
        return clip, file

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        results = list(track(pool.map(fetch, clips), len(clips)))
    finally:
        pool.shutdown(cancel_futures=True)
    problems = [result for result in results if isinstance(result, str)]
    if problems and len(problems) == len(clips):
        raise none_readable(problems)
    for problem in problems:
        log.warning("Skipped %s", problem)
    return [result for result in results if not isinstance(result, str)], problems


def trim(folder: Path, most_gigabytes: float) -> int:
    """Delete the least recently used features until the rest fit, and give their size in bytes."""
    files = {file: file.stat() for file in folder.glob("[0-9a-f]" * _KEY_LENGTH + ".npy")}
    total = kept = 0
    for file in sorted(files, key=lambda file: -files[file].st_atime_ns):
        total += files[file].st_size
        with suppress(OSError):  # It is another user's, or another run has just deleted it.
            if total > 1e9 * most_gigabytes:
                file.unlink()
            else:
                kept = total
                file.chmod(0o600)
    return kept


def read_arrays(file: Path) -> Arrays:
    record = np.asarray(np.load(file, mmap_mode="c"))
    return {name: record[name][0] for name in record.dtype.names or ()}


def write_arrays(file: Path, arrays: Arrays) -> None:
    """Save one record with a field for each array, which numpy can map in one call."""
    layout = np.dtype([(name, one.dtype, one.shape) for name, one in arrays.items()], align=True)
    with atomic_path(file, private=True) as draft:
        np.save(draft, np.array([tuple(arrays.values())], layout))


@cache
def code_digest(*patterns: str) -> str:
    """A digest of some of `edge_runtime`'s files, so that an upgrade never reads stale features."""
    root = Path(edge_runtime.__file__).parent
    digest = hashlib.sha256()
    for pattern in (
        *patterns,
        "sources/files/*.py",
        "sources/decoding.py",
        "sources/pixel_aspect.py",
        "frames/*.py",
        "flow/*.py",
        "support/jit.py",
    ):
        if not (files := sorted(root.glob(pattern))):
            raise LookupError(f"Nothing in {root} matches {pattern}. Has that code moved?")
        digest.update(b"".join(file.read_bytes() for file in files))
    return digest.hexdigest()
