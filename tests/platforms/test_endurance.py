import itertools
from pathlib import Path

import cv2
import pytest

from edge_runtime import Recognizer


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


@pytest.mark.parametrize("hours", [0.2, pytest.param(8, marks=pytest.mark.slow)])
def test_hours_of_gestures_on_a_clock_90_days_old_grow_no_memory(sample, hours):
    frames = [cv2.resize(frame, (320, 240)) for frame, _ in sample]
    recognizer, ticks = Recognizer(), itertools.count()

    def play():
        return sum(len(recognizer.push(frame, 90 * 86_400 + next(ticks) / 15)) for frame in frames)

    play()
    before, rounds = resident_megabytes(), round(hours * 3600 * 15 / len(frames))
    events = sum(play() for _ in range(rounds))
    grown = resident_megabytes() - before
    print(f"{events} events in {hours} hours; memory grew by {grown:.2f} MB.")
    assert events == pytest.approx(5 * rounds, rel=0.05)
    assert grown < 5
