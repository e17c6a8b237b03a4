import json
import subprocess

import pytest

from tests.helpers import ROOT, SAMPLE, ok, program
from tests.platforms.tools import unpack_debian, uv

CPUINFO = (
    "processor\t: 0\nFeatures\t: fp asimd evtstrm crc32 cpuid\nCPU implementer\t: 0x41\n"
    "CPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n"
)


@pytest.mark.slow
def test_an_emulated_pi_4_vectorises_for_neon_and_gives_the_same_events(tmp_path, wheel):
    emulator = program("qemu-aarch64-static")
    root = unpack_debian(tmp_path, "arm64", "python3.11", "libstdc++6")
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc/cpuinfo").write_text(CPUINFO)
    target = ["--python-platform", "aarch64-manylinux_2_36", "--python-version", "3.11", "--target"]
    uv("pip", "install", *target, tmp_path / "site", wheel)

    def python(*arguments):
        command = [
            emulator,
            "-cpu",
            "cortex-a72",
            "-L",
            root,
            root / "usr/bin/python3.11",
            *arguments,
        ]
        variables = {
            "PYTHONPATH": str(tmp_path / "site"),
            "NUMBA_CACHE_DIR": str(tmp_path / "cache"),
        }
        return subprocess.check_output(command, cwd=tmp_path, env=variables, text=True)

    print(python(ROOT / "tests/edge_runtime/count_vectors.py"))
    arguments = "run", "--source", SAMPLE, "--json"
    on_arm = python("-c", "from edge_runtime.cli.main import main; main()", *arguments)
    arm, x86 = (
        [json.loads(line) for line in text.splitlines()] for text in (on_arm, ok(*arguments))
    )
    print(arm, x86, sep="\n")
    assert len(arm) == 5
    assert [(one["gesture"], one["time"]) for one in arm] == [
        (one["gesture"], one["time"]) for one in x86
    ]
