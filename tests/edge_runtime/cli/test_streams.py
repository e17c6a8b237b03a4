import itertools
import json
import time
from contextlib import closing

import numpy as np
import pytest

from edge_runtime import GestureError
from edge_runtime.sources import live
from tests.edge_runtime.servers import Listener, Mediamtx, Mosquitto
from tests.helpers import Running, wait_for


def counting_camera(count=10**9):
    for number in range(count):
        time.sleep(0.005)
        yield np.full((8, 8, 3), number % 256, np.uint8), None


def test_a_slow_reader_gets_the_newest_frame_not_the_next():
    with closing(live.live_frames(counting_camera, 0, print)) as frames:
        first, _ = next(frames)
        time.sleep(0.5)
        assert next(frames)[0].mean() > first.mean() + 5


def test_the_wall_clock_cannot_move_its_times(monkeypatch):
    with closing(live.live_frames(counting_camera, 0, print)) as frames:
        next(frames)
        monkeypatch.setattr(time, "time", lambda: 0.0)
        assert 0 < next(frames)[1] < 30


def still_camera(stamps):
    for stamp in stamps:
        time.sleep(0.01)
        yield np.zeros((8, 8, 3), np.uint8), stamp


@pytest.mark.parametrize(
    ("stamps", "words"),
    [((), "no frames"), (itertools.repeat(None), "frozen"), (itertools.repeat(7.0), "frozen")],
)
def test_a_camera_that_ends_or_freezes_is_reported_and_reopened(monkeypatch, stamps, words):
    monkeypatch.setattr(live, "FROZEN_SECONDS", 0.3)

    def camera():
        yield from counting_camera(20)
        yield from still_camera(stamps)

    reports = []
    with closing(live.live_frames(camera, 0, reports.append)) as frames:
        wait_for(lambda: next(frames) and len(reports) >= 3)
    assert reports[0] is reports[2] is None
    assert words in reports[1]


@pytest.mark.parametrize(("stamps", "troubles"), [(itertools.count, 0), (lambda: [None] * 999, 1)])
def test_a_still_picture_flows_on_and_is_frozen_only_without_advancing_stamps(
    monkeypatch, stamps, troubles
):
    monkeypatch.setattr(live, "FROZEN_SECONDS", 0.2)
    reports = []
    with closing(live.live_frames(lambda: still_camera(stamps()), 0, reports.append)) as frames:
        wait_for(lambda: next(frames)[1] > 1.5)
    assert len(reports) == 1 + troubles


def test_an_early_failure_does_not_cut_short_a_slow_start():
    attempts = itertools.count()

    def camera():
        if not next(attempts):
            raise GestureError("it is not up yet.")
        time.sleep(1.5)
        yield from counting_camera()

    with closing(live.live_frames(camera, 1, print)) as frames:
        assert next(frames)[1] == 0


@pytest.mark.parametrize(
    ("rounds", "patience"), [(1, 30), pytest.param(20, 10, marks=pytest.mark.slow)]
)
def test_run_outlives_its_camera_and_its_broker(tmp_path, rounds, patience):
    def resumes(seconds=patience):
        start, before = time.monotonic(), len(listener.heard("/event"))
        wait_for(lambda: len(listener.heard("/event")) > before, seconds)
        waits.append(time.monotonic() - start)

    def settled_handles():
        """The usual count while events flow. A single one could catch a socket that is shut."""
        counts = []
        for _ in range(9):
            time.sleep(0.1)
            counts.append(running.handles())
        return np.median(counts, axis=0).tolist()

    with (
        Mediamtx(tmp_path) as camera,
        Mosquitto(tmp_path) as broker,
        Listener(broker) as listener,
        Running("--source", camera.url, "--mqtt", broker.url) as running,
    ):
        waits = []
        resumes(60)
        handles, waits = settled_handles(), []
        for _ in range(rounds):
            camera.kill()
            wait_for(lambda: listener.heard("availability")[-1] == "offline")
            camera.start()
            resumes()
            assert listener.heard("availability")[-1] == "online"
            camera.freeze(4)
            resumes()
            broker.kill()
            broker.start()
            resumes()
            broker.freeze(4)
            resumes()
        print(f"Events resumed within {max(waits):.1f} s; the median was {np.median(waits):.1f} s.")
        events = [json.loads(one) for one in listener.heard("/event")]
        assert {one["gesture"] for one in events} == {"swipe_left"}
        assert np.diff([one["time"] for one in events]).min() > 1
        assert settled_handles() == handles
        assert running.said("Reconnecting")
        assert not running.said("hunter2")
