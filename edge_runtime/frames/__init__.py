"""Frames that are decoded only if something looks at them, and only as far as it needs.

Recognition asks a `Frame` for a `reduced` picture, and a viewer or a saved clip for `colour`.
"""

from edge_runtime.frames.frame import AnyFrame, Frame, LazyFrames, as_frame, in_colour
from edge_runtime.frames.sequence import Frames, lazily

__all__ = ["AnyFrame", "Frame", "Frames", "LazyFrames", "as_frame", "in_colour", "lazily"]
