"""The head: kernel logistic regression, by a window's likeness to a few hundred others.

A linear head is surest far from anything that it has seen. This one says "no gesture" there.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_calibration.teaching.fitting.lbfgs import minimise
from edge_calibration.teaching.graph import Graph
from edge_calibration.teaching.trunk import STEP, Features
from edge_runtime.support.arrays import Floats, Indices

SHARPNESS = 1.5
"""The likeness of two windows is exp(SHARPNESS * (cosine - 1))."""
PRIOR_LOGIT = -8.0
"""Each gesture's logit, against 0 for no gesture, in a window that is like no other."""
PENALTY, STEPS, TYPICAL_CURVATURE = 1e-5, 30, 0.05
ROUNDING = 1e-4
"""Takes that are all alike leave directions with no curvature but the error of float32."""
NO_GESTURE = -1


class Head(NamedTuple):
    centres: Features
    weights: Floats
    """(centres, gestures)"""

    def scores(self, likenesses: Floats) -> Floats:
        """The probability that each gesture has just ended, from `likeness` to the centres."""
        return _probabilities(self.weights.T @ likenesses.T)[0].T

    def add_to(self, graph: Graph, features: int) -> int:
        """`scores`, as operations of a network."""
        gestures = self.weights.shape[1]
        like = graph.exp(graph.products(features, self.centres, SHARPNESS * STEP, -SHARPNESS))
        weights = np.pad(self.weights, ((0, 0), (0, 1)))
        logits = graph.dense(like, weights, [*[PRIOR_LOGIT] * gestures, 0])
        return graph.dense(graph.softmax(logits), np.eye(gestures + 1, gestures))


def likeness(features: Features, centres: Features) -> Floats:
    """(windows, centres)"""
    scaled = centres.T.astype(np.float32) * np.float32(SHARPNESS * STEP**2)
    return np.asarray(np.exp(features.astype(np.float32) @ scaled - np.float32(SHARPNESS)))


def fit_head(
    centres: Features,
    usable: NDArray[np.bool_],
    likenesses: Floats,
    targets: Indices,
    importance: Floats,
    gestures: int,
) -> Head:
    """Fit to windows with these `likenesses`. Centres that are not `usable` get no weight."""
    inputs, truth = likenesses[:, usable], targets == np.arange(gestures)[:, None]
    penalty = PENALTY * (likeness(centres[usable], centres[usable]) + 1e-3 * np.eye(usable.sum()))
    # In coordinates that even out the loss's curvature, a few dozen steps are enough.
    weighted = inputs * np.sqrt(importance)[:, None]
    curvature = TYPICAL_CURVATURE * (weighted.T @ weighted).astype(float) + penalty
    curvature += ROUNDING * np.diag(curvature.diagonal())
    exact = np.linalg.inv(np.linalg.cholesky(curvature))
    penalty, basis = (exact @ penalty @ exact.T).astype(np.float32), exact.astype(np.float32)

    def loss(point: Floats) -> tuple[float, Floats]:
        logits, pull = point @ basis @ inputs.T, point @ penalty
        probabilities, log_total = _probabilities(logits)
        surprise = log_total - ((logits + np.float32(PRIOR_LOGIT)) * truth).sum(axis=0)
        gradient = ((probabilities - truth) * importance) @ inputs @ basis.T + pull
        return float(importance @ surprise + np.vdot(point, pull) / 2), gradient

    weights = np.zeros((len(centres), gestures), np.float32)
    weights[usable] = (minimise(loss, weights[usable].T, STEPS) @ basis).T
    return Head(centres, weights)


def _probabilities(evidence: Floats) -> tuple[Floats, Floats]:
    """A softmax over the rows and "no gesture", and the logarithm of its denominator."""
    logits = evidence + np.float32(PRIOR_LOGIT)
    peak = logits.max(axis=0, initial=0)
    # The floor keeps denormal numbers, which are slow, out of the products that follow.
    odds = np.exp(np.maximum(logits - peak, -30))
    total = odds.sum(axis=0) + np.exp(-peak)
    return odds / total, np.log(total) + peak
