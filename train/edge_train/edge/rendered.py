"""Examples that are rendered as training goes, so that it never runs out and needs no disk."""

from collections.abc import Callable
from functools import partial

import numpy as np

from edge_calibration.windows.examples import CachedClip, Example, examples_of
from edge_runtime.features import extract_features
from edge_runtime.features.activity import activity
from edge_runtime.settings import Settings
from edge_train.hyperparameters import RenderedMix
from edge_train.synthetic.motions.on_request import REQUESTED
from edge_train.synthetic.recipes import Recipe

FIRST_TAKES = 48
FAINTEST_GESTURE = 0.006
"""A take whose gesture shows less is drawn again. It would teach firing at any flicker."""
NEAR_GESTURE_SHARE = 0.7
"""How many windows of a take with a gesture are cut around that gesture."""


def rendered_examples(recipe: Recipe, settings: Settings, seed: int, number: int) -> list[Example]:
    """One take's examples: its ordinary moments, then each gesture."""
    clip = recipe.clip(seed, number)
    features, seconds = extract_features(clip.frames(), settings)
    examples = examples_of([CachedClip(clip, seconds, str(clip), lambda: features)])
    windows = (gesture.plain_window(settings.window_seconds) for gesture in examples[1:])
    if all(activity(window).total > FAINTEST_GESTURE for window in windows):
        return examples
    return rendered_examples(recipe, settings, seed + 1_000_003, number)


class RenderedPool:
    def __init__(self, mix: RenderedMix, settings: Settings, seed: int) -> None:
        self._mix = mix
        self._takes: dict[int, list[Example]] = {}
        self._render = partial(rendered_examples, mix.recipe, settings, seed)
        self.leaves_out: Callable[[Example], bool] = lambda _: False
        """Whether a take with no gesture, or with one on request, is never to be drawn."""
        self._wanted: dict[int, bool] = {}

    def first_takes(self) -> list[Example]:
        return [self._take(number)[0] for number in range(FIRST_TAKES)]

    def draw(self, count: int, step: int, random: np.random.Generator) -> list[Example]:
        newest = FIRST_TAKES + int(step * self._mix.takes_per_step)
        oldest = max(newest - self._mix.kept, 0)
        self._takes = {number: take for number, take in self._takes.items() if number >= oldest}
        examples: list[Example] = []
        while len(examples) < count:
            rest, *gestures = self._take(number := int(random.integers(oldest, newest)))
            if number not in self._wanted:
                always = any(one.label not in REQUESTED for one in gestures)
                self._wanted[number] = always or not self.leaves_out(rest)
            if self._wanted[number]:
                near = gestures and random.random() < NEAR_GESTURE_SHARE
                examples.append(gestures[random.integers(len(gestures))] if near else rest)
        return examples

    def _take(self, number: int) -> list[Example]:
        if number not in self._takes:
            self._takes[number] = self._render(number)
        return self._takes[number]
