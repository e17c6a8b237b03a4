"""The CPU time of a first and of a later start of `run`, against an earlier commit's.

    python -m benchmarks.startup [COMMIT]

Both are installed as on a device, and run on a clip of one gesture.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_calibration.device.hardware import cpu_name
from edge_calibration.text_table import text_table
from edge_runtime.model.file import BUNDLED_VIDEO

ROOT = Path(__file__).parents[1]
CLIP_SECONDS, LATER_STARTS = 3, 5


def install(source: Path, folder: Path) -> Path:
    """The `edge-gesture` program of a new environment, which has no extras."""
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    options = "--quiet", "--compile-bytecode", "--reinstall-package", "edge-gesture"
    pins = "--constraint", str(ROOT / "requirements-dev.txt")
    subprocess.run([uv, "pip", "install", *options, *pins, "--python", folder, source], check=True)
    return folder / "bin/edge-gesture"


def cpu_seconds(program: Path, clip: Path, first: bool) -> float:
    cache = program.parents[1] / "numba-cache"
    if first:
        shutil.rmtree(cache, ignore_errors=True)
    with subprocess.Popen(
        [program, "run", "--source", clip],
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status or not re.search(r"\d s  \w", printed):
        sys.exit(f"{program} failed, or saw no gesture:\n{printed}")
    return usage.ru_utime + usage.ru_stime


def first_starts(then: Path, now: Path, clip: Path) -> tuple[float, float]:
    """They share a core for as long as the earlier one takes, so any noise falls on both."""
    with ThreadPoolExecutor() as pool:
        earlier = pool.submit(cpu_seconds, then, clip, first=True)
        current = [cpu_seconds(now, clip, first=True)]
        while not earlier.done():
            current.append(cpu_seconds(now, clip, first=True))
    return earlier.result(), statistics.mean(current)


def later_starts(then: Path, now: Path, clip: Path) -> tuple[float, ...]:
    rounds = [
        [cpu_seconds(program, clip, first=False) for program in (then, now)]
        for _ in range(LATER_STARTS)
    ]
    return tuple(map(statistics.median, zip(*rounds, strict=True)))


def main(commit: str = "8e49a1d") -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive, clip = folder / "then.tar.gz", folder / "clip.mp4"
        subprocess.run(
            ["git", "archive", "--prefix=then/", "-o", archive, commit], cwd=ROOT, check=True
        )
        cut = ["-i", str(BUNDLED_VIDEO), "-t", str(CLIP_SECONDS), "-c", "copy", str(clip)]
        subprocess.run(["ffmpeg", "-v", "error", *cut], check=True)
        programs = install(archive, folder / "then"), install(ROOT, folder / "now")
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        starts = {"first": first_starts(*programs, clip), "later": later_starts(*programs, clip)}
    rows = [
        [key, f"{old:.2f}", f"{new:.2f}", f"{new / old:.2f}"] for key, (old, new) in starts.items()
    ]
    print(f"CPU seconds of `run` on a clip of {CLIP_SECONDS} s, on one core of {cpu_name()}.")
    print(text_table(["start", commit, "now", "ratio"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
