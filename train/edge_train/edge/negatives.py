"""Rendered non-commands for a user's model, without those that look like the user's gestures."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

import keras
import numpy as np

from edge_calibration.windows.examples import Example, examples_of
from edge_calibration.windows.resemblance import resemblance, unit
from edge_runtime.features import Window, mosaics
from edge_runtime.model.card import NONE
from edge_runtime.support.arrays import Floats
from edge_train.edge.plan import EdgePlan
from edge_train.edge.weights import start_from
from edge_train.extraction import extract
from edge_train.hyperparameters import PRETRAINED
from edge_train.networks.edge import build_network
from edge_train.synthetic.recipes import Recipe
from edge_train.task import outputs_for

log = logging.getLogger(__name__)

RECIPE = Recipe(gestures=0.15, near_misses=0.05, vocabulary=0.25)
TAKES, SEED = 240, 7
MOST_LEFT_OUT = 0.5


def with_negatives(plan: EdgePlan, cache: Path) -> EdgePlan:
    clips = [RECIPE.clip(SEED, number) for number in range(TAKES)]
    sources, _ = extract([replace(clip, spans=()) for clip in clips], plan.settings, cache)
    takes = examples_of(sources)
    seconds = plan.settings.window_seconds
    gestures = [one for one in plan.train if one.label != NONE][:: 1 + len(plan.train) // 1000]
    own = (one.plain_window(seconds) for one in gestures)
    moments = (
        take.source.features().window(end - seconds, end)
        for take in takes
        for end in (take.moved.time_at(share) + 0.3 for share in (0.5, 0.75, 0.98))
    )
    described = _describe(chain(own, moments), plan)
    theirs, rendered = np.split(described, [len(gestures)])
    excess = resemblance(theirs, [one.label for one in gestures], rendered)
    excess = excess.reshape(len(takes), -1).max(axis=1)
    limit = max(0.0, float(np.quantile(excess, 1 - MOST_LEFT_OUT)))
    kept: list[Example] = [take for take, one in zip(takes, excess, strict=True) if one <= limit]
    log.info(
        "Adding %d rendered non-commands, and leaving out %d that look too like a gesture.",
        len(kept),
        len(takes) - len(kept),
    )
    return replace(plan, negatives=kept)


def _describe(windows: Iterable[Window], plan: EdgePlan) -> Floats:
    """What the pretrained network makes of each window, as a unit vector."""
    network = build_network(plan.settings, 1)
    start_from(PRETRAINED, network, [NONE])
    features = keras.Model(network.input, network.get_layer("classes").input)
    return unit(outputs_for(features, (mosaics(one, plan.settings) for one in windows)))
