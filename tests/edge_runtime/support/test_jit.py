import gc
import os
import resource
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from edge_runtime.support.jit import kernel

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
def _tail(values):
    return values.copy()[1:]


@kernel
def _tails(values, times):
    for _ in range(times):
        for row in values:
            row[:2] = _tail(row)
    return values


def test_kernels_let_go_of_arrays():
    values = np.zeros((2, 3))
    before = sys.getrefcount(values)
    assert _tails(values, 3) is values
    assert sys.getrefcount(values) == before
