import os
import resource
import subprocess
import sys
from functools import partial

import pytest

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


ONE_KERNEL = """
from edge_runtime.support.jit import kernel

double = kernel(lambda x: 2 * x)
print(double(21), len(double.stats.cache_hits))
"""


@pytest.fixture
def one_kernel(tmp_path):
    """Gives what the kernel returns, and whether it came from the cache."""
    (tmp_path / "script.py").write_text(ONE_KERNEL)
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, tmp_path / "script.py"]
    return lambda **options: subprocess.check_output(command, env=variables, **options).split()


def test_a_damaged_cache_is_made_again(one_kernel, tmp_path):
    one_kernel()
    for pattern, damage in ("*.nbi", b""), ("*.nbc", bytes(4096)):
        next(tmp_path.rglob(pattern)).write_bytes(damage)
        assert one_kernel() == [b"42", b"0"]
    assert one_kernel() == [b"42", b"1"]


def test_a_full_cache_folder_only_costs_a_compile(one_kernel):
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    assert one_kernel(preexec_fn=full) == [b"42", b"0"]
