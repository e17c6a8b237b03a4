"""MediaPipe Hands lite, in its own environment.

Given a stream's address, it is the usual OpenCV loop, on every second frame. Without one, it times
itself on each `.npy` of frames that is named on stdin.
"""

import sys
import time
from functools import partial

import cv2
import mediapipe
import numpy as np

Hands = partial(mediapipe.solutions.hands.Hands, model_complexity=0, max_num_hands=1)


def watch(url: str) -> None:
    capture, count = cv2.VideoCapture(url), 0
    with Hands() as hands:
        while (frame := capture.read()[1]) is not None:
            if count % 2 == 0:
                hands.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
            if not count:
                print("Watching", file=sys.stderr, flush=True)
            count += 1


def time_on(path: str) -> None:
    frames = np.ascontiguousarray(np.load(path)[..., ::-1])
    with Hands() as hands:
        hands.process(frames[0])
        start = time.process_time()
        tracked = sum(bool(hands.process(frame).multi_hand_landmarks) for frame in frames)
        print((time.process_time() - start) / len(frames), tracked / len(frames), flush=True)


if sys.argv[1:]:
    watch(sys.argv[1])
else:
    for line in sys.stdin:
        time_on(line.strip())
