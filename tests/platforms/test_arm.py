import json
import subprocess

import pytest

from tests.helpers import ROOT, SAMPLE, gestures_in, ok, program
from tests.platforms.tools import unpack_debian, uv

CPUINFO = (
    "processor\t: 0\nFeatures\t: fp asimd evtstrm crc32 cpuid\nCPU implementer\t: 0x41\n"
    "CPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n"
)


MAIN = "-c", "from edge_runtime.cli.main import main; main()"


@pytest.fixture(scope="module")
def python(tmp_path_factory, wheel):
    """Runs Python on an emulated Pi 4 that has the device's install, and returns its output."""
    emulator, tmp_path = program("qemu-aarch64-static"), tmp_path_factory.mktemp("arm")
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

    return python


@pytest.mark.slow
def test_an_emulated_pi_4_vectorises_for_neon_and_gives_the_same_events(python):
    print(python(ROOT / "tests/edge_runtime/count_vectors.py"))
    arguments = "run", "--source", SAMPLE, "--json"
    on_arm = python(*MAIN, *arguments)
    arm, x86 = (
        [json.loads(line) for line in text.splitlines()] for text in (on_arm, ok(*arguments))
    )
    print(arm, x86, sep="\n")
    assert len(arm) == 5
    assert [(one["gesture"], one["time"]) for one in arm] == [
        (one["gesture"], one["time"]) for one in x86
    ]


@pytest.mark.slow
def test_an_emulated_pi_4_teaches_gestures_that_fire_there(python, dataset, tmp_path):
    rows = [f"{dataset}/{name}-{take}.mp4,g{name}" for name in (0, 2) for take in range(4)]
    (tmp_path / "clips.csv").write_text("\n".join(["path,label", *rows]))
    model = tmp_path / "model.tflite"
    assert json.loads(python(*MAIN, "teach", tmp_path, "--out", model, "--json"))["right"] >= 6
    arguments = "run", "--source", dataset / "2-9.mp4", "--model", model, "--json"
    assert gestures_in(python(*MAIN, *arguments)) == gestures_in(ok(*arguments)) == ["g2"]
