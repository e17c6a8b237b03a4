"""A live `run` outlasts a reader that stalls, and ends in good order."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.edge_runtime.servers import Mediamtx
from tests.helpers import PROGRAM, wait_for


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    with Mediamtx(tmp_path_factory.mktemp("camera")) as server:
        yield server


@contextmanager
def running(camera, folder, script, output):
    (folder / "run.toml").write_text(
        f"timeout_seconds = 600\n[[command]]\nrun = ['false']\n"
        f"[[command]]\nrun = ['sh', '-c', '{script}']"
    )
    with subprocess.Popen(
        [PROGRAM, "run", "--config", "run.toml", "--source", camera.url],
        cwd=folder,
        env=os.environ | {"PYTHONUNBUFFERED": ""},
        stdout=output,
        stderr=output,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def test_full_pipes_stop_neither_the_other_outputs_nor_sigterm(camera, tmp_path):
    unread, full = os.pipe()
    os.set_blocking(full, False)
    with suppress(BlockingIOError):
        while os.write(full, bytes(4096)):
            pass
    os.set_blocking(full, True)
    with running(camera, tmp_path, "echo noise; echo event >> events", full) as process:
        wait_for(lambda: len(lines(tmp_path / "events")) >= 2, 90)
        process.terminate()
        assert process.wait(30) == 0
    os.close(full)
    os.close(unread)


def test_a_hail_of_signals_ends_it_cleanly_and_its_hanging_command_too(camera, tmp_path):
    def gone(pid):
        with suppress(OSError):
            return "zombie" in Path(f"/proc/{pid}/status").read_text()
        return True

    with (
        (tmp_path / "log").open("w") as log,
        running(camera, tmp_path, "sleep 100 & echo $! > pid; wait", log) as process,
    ):
        (pid,) = wait_for(lambda: lines(tmp_path / "pid"), 90)
        while process.poll() is None:
            process.send_signal(signal.SIGTERM)
            process.send_signal(signal.SIGINT)
            time.sleep(0.01)
    assert process.returncode == 0
    assert "Traceback" not in (tmp_path / "log").read_text()
    wait_for(lambda: gone(pid))
