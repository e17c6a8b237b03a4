"""`teach` in a process of its own, so that recognition never waits for it or shares its memory.

That process is this module. It prints a line of JSON for each step, and then how it ended.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import edge_calibration
from edge_calibration.data.dataset import find_clips, name_key
from edge_calibration.studio.actions.jobs import Job
from edge_calibration.studio.storage.models import without_folder
from edge_runtime.model.card import NONE
from edge_runtime.support.errors import GestureError


def teach_apart(data: Path, out: Path, keep_bundled: bool, job: Job) -> dict[str, Any] | None:
    """The fields of the `TeachResult`, or None if the job was stopped."""
    request = json.dumps([str(data.absolute()), str(out.absolute()), keep_bundled])
    said: dict[str, Any] = {}
    with subprocess.Popen(
        [sys.executable, "-m", __name__, request],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        cwd=Path(sys.executable).parent,  # Python imports from there.
        start_new_session=True,  # Ctrl-C is for the studio, which stops the job.
    ) as process:
        threading.Thread(target=_end_on_stop, args=(process, job), daemon=True).start()
        for line in process.stdout or ():
            if "progress" in (said := json.loads(line)):
                job.tell(*said["progress"])
    if job.stop.is_set():
        return None
    if "result" not in said:
        raise GestureError(
            said.get("error")
            or f"Teaching ended with status {process.returncode}. See the terminal, and check "
            "that the device has memory to spare."
        )
    return dict(said["result"])


def _end_on_stop(process: "subprocess.Popen[bytes]", job: Job) -> None:
    while process.poll() is None:
        if job.stop.wait(0.2):
            process.kill()
            return


def _teach(data: str, out: str, keep_bundled: bool) -> None:
    with os.fdopen(os.dup(1), "w", buffering=1) as pipe:
        os.dup2(2, 1)  # What a library prints must not be taken for ours.

        def say(**fields: object) -> None:
            print(json.dumps(fields), file=pipe)

        try:
            say(result=_report(Path(data), Path(out), keep_bundled, lambda *to: say(progress=to)))
        except (GestureError, OSError) as error:
            say(error=without_folder(str(error), Path(data)))


def _report(
    data: Path, out: Path, keep_bundled: bool, progress: Callable[[str, float], None]
) -> dict[str, Any]:
    """With only the room to learn from, all that can change is the bundled model's thresholds."""
    labels = {name_key(label) for clip in find_clips(data) for label in clip.labels()}
    if not (keep_bundled and labels == {NONE}):
        return asdict(
            edge_calibration.teach(data, out, keep_bundled=keep_bundled, progress=progress)
        )
    progress("Playing the room to the bundled model.", 0.5)
    tuned = edge_calibration.calibrate(data, out=out)
    advice = (
        "With no gesture of your own, it only set the bundled ones' thresholds. The false events "
        f"in these recordings went from {tuned.score_before.false_events} to "
        f"{tuned.score.false_events}."
    )
    nothing: dict[str, Any] = {"gestures": {}, "takes": 0, "missed": [], "collisions": []}
    return nothing | {"advice": [advice], "skipped": tuned.skipped}


if __name__ == "__main__":
    _teach(*json.loads(sys.argv[1]))
