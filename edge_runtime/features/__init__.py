"""The one path from frames to the network's inputs, shared by training and by every command.

An `Analyser` works on each frame once and keeps the result in a `Track`. `mosaics` is a pure
function of a `Window` of that track.
"""

from edge_runtime.features.analyser import Analyser, analyse_clip
from edge_runtime.features.mosaics import Mosaics, mosaic_shapes, mosaics
from edge_runtime.features.track import Track, Window

__all__ = ["Analyser", "Mosaics", "Track", "Window", "analyse_clip", "mosaic_shapes", "mosaics"]
