import os
from pathlib import Path

import numpy as np
import pytest

from edge_calibration.data.dataset import Clip
from edge_calibration.windows.cache import cached, code_digest, trim


def fetch(name, folder):
    """The file of a megabyte of features."""
    features = {"values": np.zeros(10**6, np.uint8)}
    ((_, file),), _ = cached([Clip(Path(name), "a")], str, lambda _: features, folder)
    return file


def test_the_cache_is_private_and_drops_what_was_used_longest_ago(tmp_path):
    folder = tmp_path / "cache"
    files = [fetch(name, folder) for name in "abc"]
    assert [path.stat().st_mode & 0o077 for path in (folder, *files)] == [0] * 4
    for seconds, file in enumerate(files):
        os.utime(file, (seconds, seconds))
    np.save(folder / "mine.npy", np.zeros(10**6))
    fetch("a", folder)
    trim(folder, 0.0025)
    assert set(folder.iterdir()) == {files[0], files[2], folder / "mine.npy"}


def test_the_digest_refuses_code_that_has_moved():
    with pytest.raises(LookupError, match=r"gone\.py"):
        code_digest("features/gone.py")
