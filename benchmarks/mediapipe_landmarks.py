"""Prints MediaPipe's wrist and middle knuckle for each frame of a video, in its own environment."""

import sys

import cv2
import mediapipe

video = cv2.VideoCapture(sys.argv[1])
with mediapipe.solutions.hands.Hands(max_num_hands=1) as hands:
    while (frame := video.read()[1]) is not None:
        seconds = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
        for hand in hands.process(frame[..., ::-1].copy()).multi_hand_landmarks or ():
            wrist, knuckle = hand.landmark[0], hand.landmark[9]
            print(seconds, wrist.x, wrist.y, knuckle.x, knuckle.y)
