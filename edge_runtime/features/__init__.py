"""The one path from frames to the network's inputs, shared by training and by every command.

A `FeatureExtractor` works on each frame once, and keeps the result as a row of `FrameFeatures`.
`mosaics` is a pure function of a `Window` of those rows.
"""

from edge_runtime.features.extractor import FeatureExtractor, extract_features
from edge_runtime.features.frame_features import FrameFeatures, Window
from edge_runtime.features.mosaics import mosaic_shapes, mosaics

__all__ = [
    "FeatureExtractor",
    "FrameFeatures",
    "Window",
    "extract_features",
    "mosaic_shapes",
    "mosaics",
]
