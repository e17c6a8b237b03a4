"""Times MediaPipe Hands lite, in its own environment, on each `.npy` of frames named on stdin."""

import sys
import time

import mediapipe
import numpy as np

for line in sys.stdin:
    frames = np.ascontiguousarray(np.load(line.strip())[..., ::-1])
    with mediapipe.solutions.hands.Hands(model_complexity=0, max_num_hands=1) as hands:
        hands.process(frames[0])
        start = time.process_time()
        tracked = sum(bool(hands.process(frame).multi_hand_landmarks) for frame in frames)
        print((time.process_time() - start) / len(frames), tracked / len(frames), flush=True)
