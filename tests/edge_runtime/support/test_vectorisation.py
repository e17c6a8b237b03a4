import os
import platform
import subprocess
import sys

import pytest

from tests.helpers import ROOT

SCRIPT = ROOT / "tests/edge_runtime/count_vectors.py"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it compiles for an x86 processor")
def test_the_hot_kernels_vectorise_for_avx2(tmp_path):
    haswell = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"}
    variables = os.environ | haswell | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, SCRIPT], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
