import json

from tests.helpers import ok


def test_bench_counts_every_stage(sample):
    timing = json.loads(ok("bench", "--json", "--seconds", 6))
    calls = {name: stage["calls"] for name, stage in timing["stages"].items()}
    assert list(calls) == [
        "capture",
        "gate",
        "shrink",
        "flow",
        "crop",
        "mosaics",
        "network",
        "all but capture",
    ]
    assert timing["frames"] == calls["gate"] == sum(seconds < 6 for _, seconds in sample)
    assert 0 < calls["network"] < calls["flow"] < calls["gate"]
    assert all(0 < stage["median_ms"] <= stage["p99_ms"] for stage in timing["stages"].values())
    assert (timing["engine"], timing["size"]) == ("LiteRT", "640x480")
