"""The CPU time of each command and of the studio's requests, on a small and on a large input.

    python -m benchmarks.commands DATA

`benchmarks.teaching` and `benchmarks.scale` time `train` and `export`.
"""

import json
import re
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import edge_gesture
from benchmarks.whole_process import cpu_seconds
from edge_calibration.data.dataset import load_clips
from edge_calibration.device.hardware import cpu_name
from edge_calibration.text_table import text_table
from edge_runtime.model.file import BUNDLED_MODEL, BUNDLED_VIDEO

GESTURES = "sweep", "high_wave", "clap", "throw", "draw_x"
REQUESTS = 10


def takes(data: Path, count: int, folder: Path) -> Path:
    """A data set with `count` real takes of each gesture."""
    for label in GESTURES:
        (folder / label).mkdir(parents=True)
        for clip in sorted((data / "room-actions" / label).iterdir())[:count]:
            shutil.copy(clip, folder / label)
    return folder


def commands(data: Path, folder: Path) -> Iterator[list[str]]:
    few, many = takes(data, 3, folder / "few"), takes(data, 15, folder / "many")
    clips, stream = [clip.path for clip in load_clips(many)], data / "arm-streams/s2.mp4"
    model = "--model", folder / "many.tflite"
    recording = "record", folder / "recorded", "--gesture", "wave"
    edge_gesture("bench", "--seconds", 1)  # It compiles, if nothing has yet.
    calls: dict[str, tuple[object, ...]] = {
        "--help": ("--help",),
        "doctor": ("doctor", "--source", clips[0]),
        "bench": ("bench",),
        "run, one clip": ("run", "--source", clips[0]),
        "run, 7 minutes": ("run", "--source", stream),
        "record, 20 s": (*recording, "--source", BUNDLED_VIDEO),
        "inspect": ("inspect", clips[0], "--out", folder / "sheet.png", "--model", BUNDLED_MODEL),
        "classify, one clip": ("classify", clips[0]),
        f"classify, {len(clips)} clips": ("classify", *clips),
        "teach, 15 clips": ("teach", few, "--out", folder / "few.tflite"),
        f"teach, {len(clips)} clips": ("teach", many, "--out", model[1]),
        "eval, 15 clips": ("eval", few, *model),
        f"eval, {len(clips)} clips": ("eval", many, *model),
        f"calibrate, {len(clips)} clips": ("calibrate", many, *model, "--out", folder / "c.tflite"),
    }
    for name, arguments in calls.items():
        done = edge_gesture(*arguments)
        yield [name, f"{done.cpu_seconds:.2f}", f"{done.megabytes:.0f}"]


def studio_requests(data: Path) -> dict[str, float]:
    """The CPU ms of each request, which include some of the video that plays meanwhile."""
    program = Path(sys.executable).with_name("edge-gesture")
    command = [program, "studio", "--port", "0", "--source", BUNDLED_VIDEO, "--data", data]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as studio:
        assert studio.stderr
        try:
            said = "".join(takewhile(lambda line: "Watching" not in line, studio.stderr))
            link = re.findall(r"http://\S+token=\S+", said)[0]
            browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
            browser.open(link).close()
            api = link.partition("?")[0] + "api/"
            ids = [take["id"] for take in json.load(browser.open(api + "state"))["takes"]]
            paths = {name: [name] * REQUESTS for name in ("live", "state")}
            paths["a take's poster"] = [f"takes/{one}/poster" for one in ids[:REQUESTS]]
            paths["a take's replay"] = [f"takes/{one}" for one in ids[:REQUESTS]]
            costs = {}
            for name, its in paths.items():
                before = cpu_seconds(studio.pid)
                for path in its:
                    browser.open(api + path).read()
                costs[name] = 1000 * (cpu_seconds(studio.pid) - before) / len(its)
            return costs
        finally:
            studio.terminate()


def main(data: str) -> None:
    print(f"On {cpu_name()}.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        print(text_table(["command", "CPU s", "MB"], list(commands(Path(data), folder))), "\n")
        large = shutil.copytree(Path(data, "utd-mhad"), folder / "large")
        few, many = studio_requests(folder / "few"), studio_requests(large)
    rows = [[request, f"{few[request]:.1f}", f"{many[request]:.1f}"] for request in few]
    print(text_table(["studio, CPU ms", "15 takes", "861 takes"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
