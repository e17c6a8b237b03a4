import threading
from itertools import islice

import numpy as np

from edge_calibration.studio.feed import MOST_WAITING, Feed
from tests.helpers import wait_for

FRAME = np.zeros((2, 2, 3), np.uint8)


def test_a_reader_that_is_stuck_loses_frames_and_holds_nothing_up():
    feed, stop, first = Feed(), threading.Event(), []
    frames = feed.frames(stop)
    reader = threading.Thread(target=lambda: first.append(next(frames)))
    reader.start()
    wait_for(lambda: feed.offer(FRAME, 0) or first)
    for seconds in range(1, 1000):
        feed.offer(FRAME, seconds)
    assert max(seconds for _, seconds in islice(frames, MOST_WAITING)) <= MOST_WAITING
    feed.offer(FRAME, 1000)
    assert next(frames)[1] == 1000
