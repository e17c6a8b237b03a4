"""Unaugmented windows of a plan's examples, and a network's outputs for them."""

from collections.abc import Iterable, Sequence

import keras
import numpy as np

from calibration.run_folder import Samples
from edge_runtime.arrays import Floats, Mosaic
from edge_runtime.features import Window, mosaics
from train.examples import Example
from train.plan import Plan
from train.rendered import RenderedPool

CALIBRATION_WINDOWS = 400


def plain_samples(examples: Sequence[Example], plan: Plan) -> Samples:
    windows = (example.plain_window(plan.settings.window_seconds) for example in examples)
    return _drawn(windows, examples, plan)


def calibration_samples(plan: Plan) -> Samples:
    """Windows of the kinds that a stream produces, from training and validation clips."""
    random, pool = np.random.default_rng(plan.seed), plan.train + plan.validation
    examples = [pool[k] for k in np.resize(random.permutation(len(pool)), CALIBRATION_WINDOWS)]
    # The model will see much that is not in its clips.
    others = plan.negatives
    if plan.rendered:
        rendered = RenderedPool(plan.rendered, plan.settings, plan.seed)
        others = rendered.draw(CALIBRATION_WINDOWS // 5, 0, random)
    for k, other in zip(range(0, CALIBRATION_WINDOWS, 5), others, strict=False):
        examples[k] = other
    lessons = [example.lesson(plan.settings.window_seconds, random) for example in examples]
    windows = (
        example.source.track().window(lesson.start, lesson.end)
        for example, lesson in zip(examples, lessons, strict=True)
    )
    return _drawn(windows, examples, plan)


def predicted(network: keras.Model, samples: Samples) -> Samples:
    """`samples` with the network's outputs."""
    return samples._replace(outputs=outputs_for(network, samples.appearance, samples.motion))


def outputs_for(
    network: keras.Model, appearance: Mosaic | Floats, motion: Mosaic | Floats
) -> Floats:
    outputs, size = [], max(1, 500_000 // motion[0, ..., 0].size)
    for k in range(0, len(motion), size):
        batch = {"appearance": appearance[k : k + size], "motion": motion[k : k + size]}
        batch = {name: one.astype(np.float32) for name, one in batch.items()}
        outputs.append(keras.ops.convert_to_numpy(network(batch, training=False)))
    return np.concatenate(outputs)


def label_outputs(network: keras.Model, plan: Plan) -> Floats:
    """Each label's probability for every training and validation example."""
    pool = plan.train + plan.validation
    parts = (plain_samples(pool[k : k + 256], plan) for k in range(0, len(pool), 256))
    return np.concatenate([predicted(network, part).outputs[:, :-1] for part in parts])


def _drawn(windows: Iterable[Window], examples: Sequence[Example], plan: Plan) -> Samples:
    appearance, motion = zip(*(mosaics(window, plan.settings) for window in windows), strict=True)
    labels = np.array([plan.labels.index(example.label) for example in examples])
    return Samples(np.stack(appearance), np.stack(motion), labels, np.empty(0, np.float32))
