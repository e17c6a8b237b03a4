"""The processor that a figure was measured on, and the memory that it took."""

import ctypes
import platform
import re
import sys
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
    if sys.platform == "win32":
        counters, kernel = _ProcessMemoryCounters(), ctypes.windll.kernel32
        this_process = ctypes.c_void_p(-1)
        kernel.K32GetProcessMemoryInfo(
            this_process, ctypes.byref(counters), ctypes.sizeof(counters)
        )
        return float(counters.peak_working_set_bytes) / 1e6
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


class _ProcessMemoryCounters(ctypes.Structure):
    """Windows's PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", ctypes.c_uint32),
        ("page_faults", ctypes.c_uint32),
        ("peak_working_set_bytes", ctypes.c_size_t),
        ("other_sizes", ctypes.c_size_t * 7),
    )
