"""Makes the trunk and the bank that `teach` ships: python -m edge_export.trunk CACHE

Both come from the pretrained weights and rendered video alone. CACHE keeps the rendered takes.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import click
import numpy as np

from edge_calibration.teaching.graph import Graph
from edge_calibration.teaching.recordings import as_features
from edge_calibration.teaching.trunk import BANK_FILE, FAINTEST_MOTION, STEP, TRUNK_FILE
from edge_calibration.windows.augmentation import as_int8, augmented, cut_window
from edge_calibration.windows.examples import Example, examples_of
from edge_runtime.features.activity import activity
from edge_runtime.model.card import NONE
from edge_runtime.model.engines import LiteRtEngine
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.files import atomic_path, write_whole
from edge_train.backend import start_keras
from edge_train.extraction import extract
from edge_train.hyperparameters import STARTER
from edge_train.synthetic.recipes import Recipe

SETTINGS, SEED = Settings(), 7
SURVEY, SURVEY_TAKES = Recipe(gestures=0.15, near_misses=0.05, vocabulary=0.25), 500
"""What the principal components and the int8 ranges are measured on."""
BANK, BANK_TAKES = Recipe(gestures=0.12, near_misses=0.05, talking_heads=0.2), 1400
COMPONENTS = {"appearance": 128, "motion": 48}
"""How many of each keyframe's 512 features are kept."""
WHITENING = 0.25
"""Each component is divided by this power of its variance. A half would magnify the noise."""
LENGTHS = np.array([1, 0.8]) / np.hypot(1, 0.8)
"""Of each branch's part of the features."""
WINDOWS_PER_TAKE, FAINT_WINDOWS_PER_TAKE, FAINT = 6, 8, 0.008
BANK_ROUNDING = 4
"""The bank keeps multiples of this, which halves its size and barely changes a likeness."""


def make_trunk(windows: Sequence[Inputs]) -> bytes:
    """The pretrained network up to its last grid, then whitening and scaling to unit length."""
    start_keras()
    import keras

    from edge_export.to_tflite import converted
    from edge_train.edge.weights import start_from
    from edge_train.networks.edge import GRID, build_network
    from edge_train.task import outputs_for

    network, parts = build_network(SETTINGS, 1), []
    start_from(STARTER, network, [NONE])
    for name, count in COMPONENTS.items():
        grid = network.get_layer(f"{name}_dense1").input
        cells = outputs_for(keras.Model(network.input, grid), windows)
        channels = cells.shape[-1]
        in_order = cells.reshape(len(cells), GRID, -1, GRID * channels).swapaxes(1, 2)
        keyframes = in_order.reshape(-1, GRID * GRID * channels)
        variances, axes = np.linalg.eigh(np.cov(keyframes.T))
        whitening = axes[:, -count:] / variances[-count:] ** WHITENING
        layer = keras.layers.Conv2D(count, GRID, GRID)
        parts.append(keras.layers.Reshape((SETTINGS.keyframes * count,))(layer(grid)))
        kernel = whitening.reshape(GRID, GRID, channels, count)
        layer.set_weights([kernel, -keyframes.mean(axis=0) @ whitening])
    whitened = keras.Model(network.input, keras.layers.Concatenate()(parts))

    graph = Graph(converted(whitened, windows[::5]))
    branches = np.eye(len(parts)).repeat([part.shape[1] for part in parts], axis=0)
    features = graph.dequantised(graph.output)
    squares = graph.dense(graph.multiplied(features, features), branches, 1e-6)
    scales = graph.dense(graph.inverse_root(squares), (branches * LENGTHS).T)
    return graph.serialised(graph.quantised(graph.multiplied(features, scales), STEP))


def rendered_windows(recipe: Recipe, takes: int, cache: Path) -> Iterator[tuple[Inputs, str]]:
    """Windows of each take, with the gesture that has just ended in each, or `none`."""
    clips = [recipe.clip(SEED, number) for number in range(takes)]
    random = np.random.default_rng(SEED)
    for source in extract(clips, SETTINGS, cache)[0]:
        rest, *gestures = examples_of([source])
        for number in range(WINDOWS_PER_TAKE):
            example = gestures[0] if gestures and number % 3 else rest
            window, labelled = cut_window(example, random.uniform(2, 4), random)
            if activity(window).total > FAINTEST_MOTION:
                label = labelled.label if labelled.ended is not False else None
                yield as_int8(augmented(window, SETTINGS, random)), label or NONE
        yield from ((inputs, NONE) for inputs in islice(_faint_windows(rest, random), 3))


def _faint_windows(take: Example, random: np.random.Generator) -> Iterator[Inputs]:
    """Breathing, nodding and noise, from which a held pose has to be told."""
    features = take.source.features()
    for number in range(FAINT_WINDOWS_PER_TAKE):
        end = random.uniform(0, take.source.seconds)
        window = features.window(end - random.uniform(2, 4), end)
        window = window._replace(second_mover=number % 4 == 0)
        if FAINTEST_MOTION < activity(window).total < FAINT:
            yield as_int8(augmented(window, SETTINGS, random))


@click.command()
@click.argument("cache", type=click.Path(path_type=Path))
def main(cache: Path) -> None:
    survey = islice(rendered_windows(SURVEY, SURVEY_TAKES, cache), 0, None, 2)
    trunk = make_trunk([inputs for inputs, _ in survey])
    write_whole(TRUNK_FILE, trunk)
    engine, windows = LiteRtEngine(trunk), rendered_windows(BANK, BANK_TAKES, cache)
    outputs, labels = zip(*((engine(one), name) for one, name in windows), strict=True)
    rounded = BANK_ROUNDING * np.round(np.array(outputs) / (BANK_ROUNDING * STEP)).clip(-31, 31)
    with atomic_path(BANK_FILE) as draft:
        np.savez_compressed(draft, features=as_features(STEP * rounded), labels=labels)


if __name__ == "__main__":
    main()
