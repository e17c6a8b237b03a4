import numpy as np
import pytest

from edge_runtime import Recognizer
from edge_runtime.sources.frame_clock import FrameClock


def timed(arrivals):
    clock = FrameClock()
    return np.array([clock.taken(now) for now in arrivals])


def held_up(times, start, seconds):
    """When frames arrive if a network stalls, and then sends them 2 ms apart."""
    rushed = start + seconds + 0.002 * np.cumsum(times >= start)
    return np.where(times < start, times, np.maximum(times, rushed))


@pytest.mark.parametrize("seed", range(20))
def test_times_only_rise_and_are_never_in_the_future(seed):
    arrivals = np.cumsum(np.random.default_rng(seed).lognormal(-3, 1.5, 300))
    times = timed(arrivals)
    assert (np.diff(times) > 0).all()
    assert (times <= arrivals).all()


@pytest.mark.parametrize("rate", [2, 5, 15, 60])
def test_a_steady_source_with_jitter_keeps_its_times(rate):
    arrivals = (np.arange(300) + np.random.default_rng(rate).uniform(0, 0.4, 300)) / rate
    times = timed(arrivals)
    assert times == pytest.approx(arrivals, abs=0.5 / rate)


def test_a_camera_that_slows_down_in_the_dark_shows_no_gap():
    arrivals = np.cumsum([1 / 30] * 200 + [1 / 7.5] * 200)
    assert np.diff(timed(arrivals)).max() < 0.25


@pytest.mark.parametrize("rate", [10, 15, 30])
def test_a_camera_that_stutters_every_two_seconds_keeps_its_true_times(rate):
    arrivals = true = np.arange(30 * rate) / rate
    for start in range(4, 28, 2):
        arrivals = held_up(arrivals, start, 0.4)
    times = timed(arrivals)
    assert times == pytest.approx(true, abs=0.07)


def said(sample, arrivals):
    times = timed([*np.arange(-150, 0) / 15, *arrivals])[150:]
    frames = ((frame, now) for (frame, _), now in zip(sample, times, strict=True))
    recognizer = Recognizer(live=True, thresholds={"swipe_left": 0.5})
    return [event.gesture for event in recognizer.events(frames)]


@pytest.mark.parametrize("first", range(18, 36, 3))
def test_a_stall_in_a_swipe_keeps_it_or_drops_it_but_never_changes_it(sample, first):
    swipe = sample[:50]
    times = np.array([at for _, at in swipe])
    assert said(swipe, held_up(times, times[first], 0.5)) == ["swipe_left"]
    rest = swipe[:first] + swipe[first + 7 :]
    assert said(rest, [at for _, at in rest]) == []
