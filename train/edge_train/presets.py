"""From clips and options to the task of the preset that they name."""

from pathlib import Path
from typing import TYPE_CHECKING

from edge_calibration.data.dataset import Clip
from edge_train.backend import start_keras
from edge_train.edge import plan as edge
from edge_train.options import Options
from edge_train.papers import plan as papers

if TYPE_CHECKING:
    from edge_train.task import TrainingTask


def make_task(clips: list[Clip], cache: Path, options: Options) -> "TrainingTask":
    """Keras loads after the plan is made, so a mistake in the data is named without that wait."""
    if options.preset != "edge":
        published = papers.make_plan(clips, cache, options)
        start_keras()
        from edge_train.papers.task import PaperTask

        return PaperTask(published)
    plan = edge.make_plan(clips, cache, options)
    start_keras()
    from edge_train.edge.negatives import with_negatives
    from edge_train.edge.task import EdgeTask

    return EdgeTask(with_negatives(plan, cache) if plan.start == edge.PRETRAINED else plan)
