import ctypes
import json
import sys
from types import SimpleNamespace

from edge_calibration.device.hardware import peak_memory_mb
from tests.helpers import ok


def test_bench_counts_every_stage(sample):
    timing = json.loads(ok("bench", "--json", "--seconds", 6))
    calls = {name: stage["calls"] for name, stage in timing["stages"].items()}
    assert list(calls) == [
        "capture",
        "convert",
        "gate",
        "shrink",
        "flow",
        "crop",
        "mosaics",
        "network",
        "all but capture",
    ]
    assert timing["frames"] == sum(seconds < 6 for _, seconds in sample)
    assert 0 < calls["network"] < calls["flow"] < calls["gate"]
    assert all(0 < stage["median_ms"] <= stage["p99_ms"] for stage in timing["stages"].values())
    assert (timing["engine"], timing["size"]) == ("LiteRT", "640x480")


def test_memory_is_measured_on_windows_which_has_no_resource_module(monkeypatch):
    def memory_info(process, counters, size):
        """Two 32-bit counts and then eight sizes, of which the first is the peak."""
        assert size == 72
        ctypes.cast(counters, ctypes.POINTER(ctypes.c_uint64))[1] = 123_000_000

    kernel = SimpleNamespace(K32GetProcessMemoryInfo=memory_info)
    with monkeypatch.context() as windows:
        windows.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        windows.setitem(sys.modules, "resource", None)
        windows.setattr(sys, "platform", "win32")
        assert peak_memory_mb() == 123
