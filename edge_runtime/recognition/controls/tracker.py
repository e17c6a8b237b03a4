"""Follows one hand. The flow says how it moved, and its first picture takes out the drift."""

import cv2
import numpy as np

from edge_runtime.features import Window
from edge_runtime.features.frame_features import CELL
from edge_runtime.recognition.local_flow import local_flow
from edge_runtime.support.arrays import Floats, Image

REACH_IN_HANDS, LEAST_REACH, MOST_REACH = 0.25, 3.5, 6.5
"""The deviation of the bell curve that stands for the hand, and its limits in flow pixels."""
SEARCH_PIXELS = 6
"""How far from where the flow put it the hand is looked for, in the picture's pixels."""
FAINT_EDGE = 25.0
POOR_MATCH, GOOD_MATCH, MATCH_GAIN = 0.25, 0.45, 0.7
UNCHECKED_REACHES = 0.3
"""A hand that matched is not looked for again until it has travelled this far."""
MEMORY = 0.8
"""A hand that lately kept its shape moves as its fastest pixels. In another, those are fingers."""
CENTRING_REACHES = 1.5
"""A hand that no longer looks the same is drawn to the middle of its motion over this distance."""


class HandTracker:
    """Begins at `place` in the window's last row. Places and `size` are in flow pixels."""

    def __init__(self, window: Window, place: complex, size: float) -> None:
        self.place, self.matches, self._rigidity, self._unchecked = place, True, 1.0, 0.0
        self._reach = min(max(REACH_IN_HANDS * size, LEAST_REACH), MOST_REACH)
        self._side = 2 * round(4 * self._reach)
        bell = cv2.getGaussianKernel(self._side, 2 * self._reach, cv2.CV_32F)
        self._bell = bell * bell.T
        picture = window.features.pictures[window.rows[-1]]
        self._first = _edges(picture, place, self._side + 2 * SEARCH_PIXELS)
        self._first_power = np.square(self._first).sum(axis=2)

    def follow(self, window: Window) -> None:
        """Take the window's last row."""
        features, row = window.features, window.rows[-1]
        fast, mean, centre, *_ = local_flow(features.flows[row], self.place, self._reach)
        step = self._rigidity * fast + (1 - self._rigidity) * mean
        guess, self._unchecked = self.place + step, self._unchecked + abs(step)
        if not step or (self.matches and self._unchecked < UNCHECKED_REACHES * self._reach):
            self.place = guess
            return
        self._unchecked = 0.0
        error, match = self._compare(features.pictures[row], features.motion[row], guess)
        trust = min(max((match - POOR_MATCH) / (GOOD_MATCH - POOR_MATCH), 0), 1)
        centring = min(abs(step) / (CENTRING_REACHES * self._reach), 0.5) * (centre - self.place)
        place = guess + trust * MATCH_GAIN * error + (1 - trust) * centring
        height, width = features.flows.shape[1:3]
        self.place = complex(min(max(place.real, 0), width), min(max(place.imag, 0), height))
        self.matches, self._rigidity = trust == 1, max(trust, MEMORY * self._rigidity)

    def _compare(self, picture: Image, motion: Floats, place: complex) -> tuple[complex, float]:
        """How far the hand is from `place`, and how like its first picture it is there, up to 1.

        Only edges that are moving are compared, so whatever is behind the hand does not count.
        """
        corner = ((place + 0.5 + 0.5j) * 2 - self._side / 2 * (1 + 1j)) / (2 * CELL) - (0.5 + 0.5j)
        to_cells = np.array([[0.5 / CELL, 0, corner.real], [0, 0.5 / CELL, corner.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        weights = self._bell * cv2.warpAffine(motion, to_cells, self._bell.shape, flags=flags)
        edges = _edges(picture, place, self._side)
        weighted = edges * weights[..., None]
        products = cv2.matchTemplate(self._first, weighted, cv2.TM_CCORR)
        powers = cv2.matchTemplate(self._first_power, weights, cv2.TM_CCORR)
        scores = products / np.sqrt(np.abs(powers) * np.vdot(weighted, edges) + 1e-12)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        return complex(SEARCH_PIXELS - x, SEARCH_PIXELS - y) / 2, best


def _edges(picture: Image, place: complex, side: int) -> Floats:
    """(side, side, 2): each edge's doubled angle, which is the same on a light or a dark ground."""
    centre = 2 * place.real + 0.5, 2 * place.imag + 0.5
    patch = cv2.getRectSubPix(picture, (side, side), centre, patchType=cv2.CV_32F)
    across, down = cv2.Sobel(patch, -1, 1, 0), cv2.Sobel(patch, -1, 0, 1)
    power = across * across + down * down + FAINT_EDGE**2
    doubled = np.dstack([across * across - down * down, 2 * across * down])
    return np.asarray(doubled / power[..., None])
