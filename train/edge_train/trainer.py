"""`train`: from labelled clips to a run folder, by way of a plan, a task and the loop.

Imports wait until they are needed. That keeps `--help` instant, and names a mistake in the data
before the wait for Keras.
"""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edge_runtime.cli.options import require_extra
from edge_runtime.settings import PRESETS
from edge_runtime.support.errors import GestureError
from edge_train.report.summary import TrainingResult

if TYPE_CHECKING:
    from edge_calibration.data.dataset import Clip
    from edge_train.task import TrainingTask

log = logging.getLogger(__name__)

AnyPath = str | PathLike[str]

CACHE_GB = 10.0
FEWEST_STEPS, LARGEST_SEED, MOST_TEST_SHARE = 2, 2**31 - 1, 0.5


def train(
    data: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    *,
    preset: str = "edge",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    steps: int | None = None,
    test_share: float = 0.0,
    by_clip: bool = False,
    from_scratch: bool = False,
    keep_bundled: bool = False,
    as_published: bool = False,
    mirror: bool = False,
    cache: AnyPath | None = None,
    cache_gb: float = CACHE_GB,
) -> TrainingResult:
    """Train on one data set or several, into the new folder `out`. The same call resumes it.

    Each keyword is the flag of that name of `edge-gesture train`. `settings` is `--set`, such as
    `{"keyframes": 3, "flow": {"order": 1}}`. A mistake raises `GestureError`.
    """
    require_extra("train", "keras", "tqdm", "jinja2", "matplotlib")
    paths = [Path(data)] if isinstance(data, str | PathLike) else [Path(one) for one in data]
    for valid, message in (
        (paths, "data is empty. Name at least one data set."),
        (preset in PRESETS, f"{preset} is not a preset. Use one of {', '.join(PRESETS)}."),
        (0 <= seed <= LARGEST_SEED, f"seed must be from 0 to {LARGEST_SEED}."),
        (steps is None or steps >= FEWEST_STEPS, f"steps must be at least {FEWEST_STEPS}."),
        (0 <= test_share <= MOST_TEST_SHARE, f"test_share must be from 0 to {MOST_TEST_SHARE}."),
        (cache_gb >= 0, "cache_gb must be 0 or more."),
        (
            preset != "edge" or not as_published,
            "--as-published is for --preset paper and c3d. Name one, or drop it.",
        ),
        (
            preset == "edge" or not keep_bundled,
            "--keep-bundled is for the edge preset. Drop it, or --preset.",
        ),
    ):
        if not valid:
            raise GestureError(message)

    from edge_calibration.data.dataset import load_dataset
    from edge_calibration.run_folder import RunFolder
    from edge_train.backend import device_name
    from edge_train.extraction import trim_cache

    run, features = RunFolder(Path(out)), cache_folder(cache, out)
    run.require_unused()
    clips, unlabelled = load_dataset(paths, mirror)
    common = {
        "name": ", ".join(map(str, paths)),
        "changes": settings,
        "seed": seed,
        "steps": steps,
        "test_share": test_share,
        "by_clip": by_clip,
    }
    if preset == "edge":
        task = edge_task(
            clips, features, from_scratch=from_scratch, keep_bundled=keep_bundled, **common
        )
    else:
        task = _paper_task(clips, features, preset=preset, as_published=as_published, **common)

    from edge_train.loop import fit
    from edge_train.report.run_files import write_run

    plan = task.plan
    log.info("Training %d labels on %s. %s", len(plan.labels), device_name(), plan.description())
    result = write_run(task, fit(task, run.checkpoint_file), run, unlabelled)
    trim_cache(features, cache_gb)
    if result.refusal:
        raise GestureError(f"{out}: {result.refusal} The report is in {result.report}.")
    return result


def cache_folder(cache: AnyPath | None, out: AnyPath) -> Path:
    return Path(cache) if cache else Path(out).resolve().parent / "feature-cache"


def edge_task(clips: list["Clip"], cache: Path, **options: Any) -> "TrainingTask":
    from edge_train.backend import start_keras
    from edge_train.edge.plan import make_plan
    from edge_train.hyperparameters import EDGE

    plan = make_plan(clips, cache, **options)
    start_keras()
    from edge_train.edge.negatives import with_negatives
    from edge_train.edge.task import EdgeTask

    return EdgeTask(with_negatives(plan, cache) if plan.hyperparameters == EDGE else plan)


def _paper_task(clips: list["Clip"], cache: Path, **options: Any) -> "TrainingTask":
    from edge_train.backend import start_keras
    from edge_train.papers.plan import make_plan

    plan = make_plan(clips, cache, **options)
    start_keras()
    from edge_train.papers.task import PaperTask

    return PaperTask(plan)
