"""Which of each gesture's mosaics may be mirrored, so that it is learnt for either hand."""

from collections.abc import Sequence

import numpy as np

from edge_calibration.teaching.fitting.other_hand import mosaics_to_mirror
from edge_calibration.teaching.recordings import as_features
from edge_calibration.teaching.trunk import TRUNK_FILE
from edge_calibration.windows.augmentation import in_mirror
from edge_calibration.windows.examples import Example
from edge_runtime.features import mosaics
from edge_runtime.model.card import NONE
from edge_runtime.model.engines import LiteRtEngine
from edge_runtime.settings import Settings
from edge_runtime.support.native_logs import native_logs_hidden

JUDGED_TAKES = 20


def mirrored_by_label(examples: Sequence[Example], seconds: float) -> dict[str, tuple[str, ...]]:
    """As `teach` would judge it, from each gesture's first takes and a window of `seconds`."""
    labels = sorted({one.label for one in examples} - {NONE})
    takes = [[one for one in examples if one.label == label][:JUDGED_TAKES] for label in labels]
    drawn = [mosaics(one.plain_window(seconds), Settings()) for some in takes for one in some]
    if not drawn:
        return {}
    with native_logs_hidden():
        trunk = LiteRtEngine(TRUNK_FILE.read_bytes())
    features, mirrored = (
        as_features(np.array([trunk(one) for one in inputs]))
        for inputs in (drawn, map(in_mirror, drawn))
    )
    gestures = np.arange(len(labels)).repeat([len(some) for some in takes])
    return dict(zip(labels, mosaics_to_mirror(features, mirrored, gestures), strict=True))
