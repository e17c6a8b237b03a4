"""How a network did on clips that it had not learnt from, and on which split of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_calibration.data.splits import audience
from edge_calibration.metrics.clip_scores import ClipScore, score_clips
from edge_calibration.metrics.take_scores import Outcome, score_takes
from edge_runtime.support.arrays import Floats
from edge_train.loop import History
from edge_train.plan import AnyPlan, Labelled
from edge_train.report.summary import Score
from edge_train.task import TrainingTask


@dataclass(frozen=True)
class Result:
    plan: AnyPlan
    split: str
    learnt_from: Sequence[Labelled]
    examples: Sequence[Labelled]
    probabilities: Floats
    outcomes: Sequence[Outcome] = ()

    def answers(self) -> list[str]:
        return [self.plan.labels[k] for k in self.probabilities.argmax(axis=1)]

    def score(self) -> ClipScore:
        return score_clips([example.label for example in self.examples], self.answers())

    def audience(self) -> str:
        return audience(*([one.clip for one in side] for side in (self.learnt_from, self.examples)))

    def division(self) -> str:
        """The split by name, such as "split 60/20/20 by clip"."""
        plan = self.plan
        if self.split not in plan.drawn:
            return "the data set's own split"
        parts = [plan.train, plan.validation, *([plan.test] if "test" in plan.drawn else [])]
        if self.split == "test" and plan.learn_validation:
            parts = [plan.learnt, plan.test]
        shares = "/".join(f"{100 * len(part) / sum(map(len, parts)):.0f}" for part in parts)
        return f"split {shares} by {'person' if self.audience() == 'new people' else 'clip'}"

    def summary(self) -> Score:
        score, events = self.score(), score_takes(self.outcomes) if self.outcomes else None
        return Score(
            score.clips, score.accuracy, score.mean_recall, self.audience(), self.division(), events
        )

    def __str__(self) -> str:
        return self.summary().sentence(self.split)


def results_of(task: TrainingTask, history: History) -> list[Result]:
    """The validation result, from when its clips were last unseen, and then any test result."""
    plan, unseen = task.plan, np.array(history.validation_outputs, np.float32)
    outcomes = [Outcome(**fields) for fields in history.validation_outcomes]
    results = [Result(plan, "validation", plan.train, plan.validation, unseen, outcomes)]
    if test := plan.test:
        results.append(
            Result(plan, "test", plan.learnt, test, task.probabilities(test), task.outcomes(test))
        )
    return results
