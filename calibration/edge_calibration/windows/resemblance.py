"""Which rendered motions look too like a user's gestures to be taught as non-commands."""

from collections.abc import Sequence

import numpy as np

from edge_runtime.support.arrays import Floats

OUTSTANDING_DEVIATIONS = 2.5


def resemblance(own: Floats, labels: Sequence[str], others: Floats) -> Floats:
    """Above 0 for each of `others` that stands out from the rest by its likeness to a gesture.

    A rendered take is never as like a real one as another real one is, so it is measured against
    its own kind.
    """
    usual, excesses = others.mean(axis=0), []
    for label in set(labels):
        typical = own[np.array(labels) == label].mean(axis=0)
        likeness = unit(others - usual) @ unit(typical - usual)
        excesses.append((likeness - likeness.mean()) / likeness.std() - OUTSTANDING_DEVIATIONS)
    return np.asarray(np.max(excesses, axis=0))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
