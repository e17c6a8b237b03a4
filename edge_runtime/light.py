"""Whether a picture is lit well enough to see a hand in."""

import numpy as np

from edge_runtime.arrays import Image


def light_problem(frame: Image) -> str | None:
    darker, brightest = np.percentile(frame[::8, ::8].mean(axis=2), (20, 98))
    if brightest < 50:
        return "The picture is too dark. Add light, or uncover the lens."
    if darker > 245:
        return "The picture is washed out. Point the camera away from the light."
    return None
