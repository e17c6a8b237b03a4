import gc
import os
import resource
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from edge_runtime.support.jit import kernel, scratch

FEATURES = """
import hashlib
from edge_runtime.features import extract_features
from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.settings import Settings
from edge_runtime.sources import Recording

features, _ = extract_features(Recording(BUNDLED_VIDEO).frames(), Settings())
print(hashlib.sha256(b"".join(field.tobytes() for field in features)).hexdigest())
"""


def test_kernels_give_the_same_bits_when_compiled_and_when_cached(tmp_path):
    command = [sys.executable, "-c", FEATURES]
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    compiled = subprocess.check_output(command, env=variables)
    assert list(tmp_path.rglob("*.nbc"))
    assert subprocess.check_output(command, env=variables) == compiled


FILES = {
    "constants.py": "FACTOR = 2\nOFFSET = 0\n",
    "callee.py": """
from constants import FACTOR
from edge_runtime.support.jit import kernel

@kernel
def scaled(x):
    return FACTOR * x
""",
    "script.py": """
import logging
import callee, constants
from edge_runtime.support.jit import kernel

logging.basicConfig(level="INFO", format="%(message)s")
first = kernel(lambda x: callee.scaled(x) + constants.OFFSET)
print(first(21), callee.scaled(1))
""",
}


@pytest.fixture
def start(tmp_path):
    """Runs a script of two kernels, and gives the first's result and the lines that it logged."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def start(folders=None, **options):
        variables = os.environ | (folders or {"NUMBA_CACHE_DIR": str(tmp_path / "cache")})
        command = [sys.executable, "-B", tmp_path / "script.py"]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return int(done.stdout.split()[0]), done.stderr.splitlines()

    return start


def test_only_a_first_start_says_that_it_is_compiling_and_only_once(start):
    result, (line,) = start()
    assert (result, line.split()[0]) == (42, "Compiling")
    assert start() == (42, [])


def test_a_change_in_another_file_is_noticed(start, tmp_path):
    start()
    for name, old, new, result in (
        ("callee.py", "* x", "+ x", 23),
        ("constants.py", "FACTOR = 2", "FACTOR = 3", 24),
        ("constants.py", "OFFSET = 0", "OFFSET = 5", 29),
    ):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        assert start()[0] == result
    assert len(list(tmp_path.rglob("*.nbc"))) == 2


def test_a_damaged_cache_is_made_again(start, tmp_path):
    start()
    for damage in lambda _: b"", lambda data: data[:999] + bytes(512) + data[1511:]:
        for file in tmp_path.rglob("*.nbc"):
            file.write_bytes(damage(file.read_bytes()))
        result, logged = start()
        assert (result, len(logged)) == (42, 1)
    assert start() == (42, [])


def test_a_full_cache_folder_only_costs_a_compile(start):
    assert start(preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0)))[0] == 42


def test_where_no_folder_is_writable_it_names_the_fix(start, tmp_path):
    (tmp_path / "__pycache__").write_text("a file, so no folder can be made")
    result, (line,) = start(
        dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    )
    assert result == 42
    assert "set NUMBA_CACHE_DIR" in line


def test_a_user_who_cannot_write_to_the_install_takes_what_was_compiled_there(start, tmp_path):
    assert len(start({"NUMBA_CACHE_DIR": ""})[1]) == 1
    # Root can write anywhere, so numba is told to pass over the install's folder.
    elsewhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert start(elsewhere | {"XDG_CACHE_HOME": str(tmp_path / "empty")}) == (42, [])
    assert start(elsewhere | {"XDG_CACHE_HOME": os.devnull}) == (42, [])


AFTER_WARMING_UP = """
import cv2
from edge_runtime import Recognizer
from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.sources import Recording
from edge_runtime.support import jit

recognizer = Recognizer(controls=["dial"], states=True)
recognizer.warm_up()
jit._Kernel.compile = None
for number, (frame, seconds) in enumerate(Recording(BUNDLED_VIDEO, 0, 6).frames()):
    frame = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) if number % 2 else frame
    frame.setflags(write=number % 3 > 0)
    print(*recognizer.push(frame, seconds))
"""


def test_nothing_is_compiled_after_warming_up():
    assert b"swipe_left" in subprocess.check_output([sys.executable, "-c", AFTER_WARMING_UP])


@kernel
def _visit(grid, start, stop, step):
    total = 0
    for y in range(start, stop):
        for x in range(start, stop, step):
            grid[y, x] += grid[x][y] * 0.5
    for k, x in enumerate(range(stop)):
        total += k * grid[-1, np.uintp(x)]
    rest = iter(range(start, stop))
    for y in rest:
        total += y
        break
    for y in rest:
        total += 100 * y
    return total


@pytest.mark.parametrize("layout", ["C", "F"])
def test_loops_and_indices_mean_what_they_do_in_python(layout):
    random = np.random.default_rng(0)
    for _ in range(200):
        grid = random.integers(0, 20, (5, 7)).astype(np.int32, order=layout)
        bounds = *map(int, random.integers(-5, 6, 2)), int(random.choice([-2, -1, 1, 3]))
        expected = grid.copy()
        assert _visit(grid, *bounds) == _visit.py_func(expected, *bounds)
        np.testing.assert_array_equal(grid, expected)
    assert gc.isenabled()


@kernel
def _extremes(a, b, c):
    return min(a, b), max(a, b, c), int(a), min(max(c, 0), 2.5)


@pytest.mark.parametrize("kinds", [(float, int, np.float32), (np.int16, np.uint8, int)])
def test_min_max_and_int_mean_what_they_do_in_python(kinds):
    for values in np.random.default_rng(0).uniform(-9, 9, (200, 3)):
        numbers = [
            kind(abs(one) if kind is np.uint8 else one)
            for kind, one in zip(kinds, values, strict=True)
        ]
        assert _extremes(*numbers) == _extremes.py_func(*numbers)


@kernel
def _sum_of_scratch(count, mark):
    row, other, total = scratch(count), scratch(count), 0.0
    for i in range(count):
        row[i] += mark
        total += row[i] + other[i]
    return total


@kernel
def _again_and_again(count, times):
    total = 0.0
    for mark in range(times):
        total += _sum_of_scratch(count, mark % 2)
    return total


def test_scratch_is_zero_each_time_and_is_given_back():
    """Together these would take 80 MB of stack."""
    assert _again_and_again(1000, 10_000) == 5_000_000
    assert _again_and_again(0, 3) == 0
