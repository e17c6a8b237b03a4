"""Rendered non-commands for a user's model, without those that look like the user's gestures."""

import logging
from dataclasses import replace
from pathlib import Path

from edge_calibration.windows.examples import examples_of
from edge_train.edge.plan import EdgePlan
from edge_train.edge.resemblance import LookAlikes
from edge_train.extraction import extract
from edge_train.synthetic.recipes import Recipe

log = logging.getLogger(__name__)

RECIPE = Recipe(gestures=0.15, near_misses=0.05, vocabulary=0.2, talking_heads=0.15)
TAKES, SEED = 240, 7


def with_negatives(plan: EdgePlan, cache: Path) -> EdgePlan:
    clips = [RECIPE.clip(SEED, number) for number in range(TAKES)]
    sources, _ = extract([replace(clip, spans=()) for clip in clips], plan.settings, cache)
    takes = examples_of(sources)
    kept = LookAlikes(plan.train, takes, plan.settings).unlike
    log.info(
        "Adding %d rendered non-commands, and leaving out %d that look too like a gesture.",
        len(kept),
        len(takes) - len(kept),
    )
    return replace(plan, negatives=kept)
