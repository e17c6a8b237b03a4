"""What a gesture looks like with the other hand, since people teach with one and use either.

The hand is seen in a mirror. So is its path, unless that has a direction, as a swipe's has.
"""

from collections.abc import Iterable

import numpy as np

from edge_calibration.teaching.trunk import BRANCHES, Features
from edge_runtime.support.arrays import Floats, Indices

SYMMETRY = 0.8
"""A gesture whose motion has this cosine with its mirror image has no left or right."""
OTHER_HAND_SHARE = 0.3
"""So many of a gesture's windows are learnt for the other hand."""


def mosaics_to_mirror(
    features: Features, mirrored: Features, gestures: Indices
) -> list[tuple[str, ...]]:
    """For each gesture, from its windows. It has none if a mirror makes it more like another."""
    typical, twins = (
        np.array([rows[gestures == k].mean(axis=0) for k in range(gestures.max() + 1)])
        for rows in (features, mirrored)
    )
    chosen, path = [], BRANCHES["motion"]
    for k, (own, twin) in enumerate(zip(typical, twins, strict=True)):
        symmetric = _cosine(own[path], twin[path]) > SYMMETRY
        names: tuple[str, ...] = tuple(BRANCHES) if symmetric else ("appearance",)
        chosen.append(names if _cosine(typical, spliced(own, twin, names)).argmax() == k else ())
    return chosen


def spliced(features: Features, mirrored: Features, names: Iterable[str]) -> Features:
    """The features of windows whose mosaics of these `names` are in a mirror."""
    out = features.copy()
    for name in names:
        out[..., BRANCHES[name]] = mirrored[..., BRANCHES[name]]
    return out


def _cosine(rows: Floats, one: Floats | Features) -> Floats:
    return np.asarray(rows @ one / (np.linalg.norm(rows, axis=-1) * np.linalg.norm(one)))
