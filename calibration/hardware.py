"""The name of the processor that a figure was measured on."""

import platform
import re
from pathlib import Path


def cpu_name() -> str:
    """The model of the CPU, or of the board on a Raspberry Pi."""
    info = Path("/proc/cpuinfo")
    names = re.findall(
        r"(?m)^(?:model name|Model)\s*: (.+)", info.read_text() if info.exists() else ""
    )
    return str(names[-1]) if names else platform.processor() or platform.machine()


def peak_memory_mb() -> float:
    """The most memory that this process has held."""
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if platform.system() == "Darwin" else peak * 1024 / 1e6
