"""The inputs of the two published methods, which see a whole trimmed clip at once.

`run` never imports this package.
"""

from edge_runtime.papers.mosaics import paper_mosaics
from edge_runtime.papers.stacks import c3d_stacks
from edge_runtime.settings import PaperSettings, Published
from edge_runtime.sources import Recording
from edge_runtime.support.arrays import Inputs


def clip_inputs(recording: Recording, settings: Published) -> Inputs:
    if isinstance(settings, PaperSettings):
        return paper_mosaics(recording, settings)
    return c3d_stacks(recording, settings).cropped(settings.keyframe_pixels)
