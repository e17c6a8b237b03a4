"""The small branch that reads the timeline and the scene, for a model with `context`."""

import math

from keras import KerasTensor, layers

from edge_train.networks.blocks import convolve

TIMELINE_LAYERS = (32, 5, 1), (48, 5, 2), (48, 3, 2)
"""Each convolution's filters, length and stride."""
SCENE_LAYERS = (16, 2), (24, 2), (32, 2), (32, 1), (32, 1), (32, 2)
"""Each 3x3 convolution's filters and stride."""
TIMELINE_FEATURES, SCENE_FEATURES, CONTEXT_FEATURES = 64, 32, 64


def context(timeline: KerasTensor, scene: KerasTensor) -> KerasTensor:
    """Features of how the motion went, and of where it was on the person."""
    for number, (filters, length, stride) in enumerate(TIMELINE_LAYERS, 1):
        timeline = convolve(timeline, f"timeline{number}", filters, (1, length), stride, 1, False)
    for number, (filters, stride) in enumerate(SCENE_LAYERS, 1):
        scene = convolve(scene, f"scene{number}", filters, (3, 3), stride, 1, False)
    both = [
        _dense(timeline, TIMELINE_FEATURES, "timeline_dense"),
        _dense(scene, SCENE_FEATURES, "scene_dense"),
    ]
    return layers.Dense(CONTEXT_FEATURES, "relu", name="context_dense")(layers.Concatenate()(both))


def _dense(x: KerasTensor, features: int, name: str) -> KerasTensor:
    return layers.Dense(features, "relu", name=name)(layers.Reshape((math.prod(x.shape[1:]),))(x))
