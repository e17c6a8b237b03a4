"""Unaugmented windows of a plan's examples, and a network's outputs for them."""

from collections.abc import Iterable, Sequence

import keras
import numpy as np

from calibration.run_folder import Samples
from edge_runtime.features import Window, mosaics
from train.examples import Example
from train.plan import Plan

CALIBRATION_WINDOWS = 400


def plain_samples(examples: Sequence[Example], plan: Plan) -> Samples:
    windows = (example.plain_window(plan.settings.window_seconds) for example in examples)
    return _drawn(windows, examples, plan)


def calibration_samples(plan: Plan) -> Samples:
    """Windows of the kinds that a stream produces, from training and validation clips."""
    random, pool = np.random.default_rng(plan.seed), plan.train + plan.validation
    examples = [pool[k] for k in np.resize(random.permutation(len(pool)), CALIBRATION_WINDOWS)]
    lessons = [example.lesson(plan.settings.window_seconds, random) for example in examples]
    windows = (
        example.source.track().window(lesson.start, lesson.end)
        for example, lesson in zip(examples, lessons, strict=True)
    )
    return _drawn(windows, examples, plan)


def predicted(network: keras.Model, samples: Samples) -> Samples:
    """`samples` with the network's outputs."""
    outputs = []
    size = max(1, 500_000 // samples.motion[0, ..., 0].size)
    for k in range(0, len(samples.labels), size):
        batch = {
            name: getattr(samples, name)[k : k + size].astype(np.float32) for name in network.input
        }
        outputs.append(keras.ops.convert_to_numpy(network(batch, training=False)))
    return samples._replace(outputs=np.concatenate(outputs))


def _drawn(windows: Iterable[Window], examples: Sequence[Example], plan: Plan) -> Samples:
    appearance, motion = zip(*(mosaics(window, plan.settings) for window in windows), strict=True)
    labels = np.array([plan.labels.index(example.label) for example in examples])
    return Samples(np.stack(appearance), np.stack(motion), labels, np.empty(0, np.float32))
