"""`edge-gesture` as a user calls it, with a stopwatch and a gauge of its memory."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Finished:
    printed: str
    log: list[tuple[float, str]]
    """Each line of stderr, with the seconds from the start until it came."""
    seconds: float
    cpu_seconds: float
    megabytes: float

    def said_at(self, words: str) -> float:
        """When the last line that starts with `words` came."""
        return max(seconds for seconds, line in self.log if line.startswith(words))


def edge_gesture(*arguments: object) -> Finished:
    command = [str(Path(sys.executable).with_name("edge-gesture")), *map(str, arguments)]
    start, before = time.perf_counter(), os.times()
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process,
        ThreadPoolExecutor() as pool,
    ):
        assert process.stdout
        assert process.stderr
        printed, megabytes = pool.submit(process.stdout.read), pool.submit(_peak, process.pid)
        log = [(time.perf_counter() - start, line) for line in process.stderr]
    if process.returncode:
        sys.exit("".join(line for _, line in log))
    seconds, cpu_seconds = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    return Finished(printed.result(), log, seconds, cpu_seconds, megabytes.result())


def _peak(pid: int) -> float:
    """The most megabytes that a process holds. `getrusage` would count its parent's too."""
    kilobytes = 0
    while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
        kilobytes = int(found[1])
        time.sleep(0.05)
    return kilobytes * 1024 / 1e6
