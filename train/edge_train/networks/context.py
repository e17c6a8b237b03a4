"""The small branch that reads the timeline and the scene, for a model with `context`."""

import math

from keras import KerasTensor, layers

from edge_train.networks.blocks import convolve

TIMELINE_LAYERS = (48, 5, 1), (64, 5, 2), (64, 3, 2)
"""Each convolution's filters, length and stride."""
SCENE_LAYERS = (16, 2), (24, 2), (32, 2), (32, 1), (32, 1), (32, 2)
"""Each 3x3 convolution's filters and stride."""
TIMELINE_FEATURES, SCENE_FEATURES, FUSED_FEATURES = 96, 48, 128


def fuse(
    streams: KerasTensor, timeline: KerasTensor, scene: KerasTensor, dropout: float
) -> KerasTensor:
    """The two streams' features, weighed by how the motion went and where it was on the person."""
    for number, (filters, length, stride) in enumerate(TIMELINE_LAYERS, 1):
        timeline = convolve(timeline, f"timeline{number}", filters, (1, length), stride, 1, False)
    for number, (filters, stride) in enumerate(SCENE_LAYERS, 1):
        scene = convolve(scene, f"scene{number}", filters, (3, 3), stride, 1, False)
    timeline = _dense(timeline, TIMELINE_FEATURES, "timeline_dense")
    scene = _dense(scene, SCENE_FEATURES, "scene_dense")
    # Now and then the whole scene is hidden, since a real one may show no head.
    scene = layers.Dropout(dropout, noise_shape=(None, 1))(scene)
    context = layers.Dropout(dropout)(layers.Concatenate(name="context")([timeline, scene]))
    everything = layers.Concatenate()([streams, context])
    return layers.Dense(FUSED_FEATURES, "relu", name="fused_dense")(everything)


def _dense(x: KerasTensor, features: int, name: str) -> KerasTensor:
    return layers.Dense(features, "relu", name=name)(layers.Reshape((math.prod(x.shape[1:]),))(x))
