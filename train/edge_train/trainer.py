"""A whole training run: the loop, the scores, and the files that it leaves."""

import logging
import statistics
import time
from collections.abc import Sequence
from dataclasses import replace

import keras
import numpy as np

from edge_calibration.run_folder import RunFolder
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.files import atomic_path, write_whole
from edge_train.backend import device_name
from edge_train.loop import fit
from edge_train.report.advice import advise
from edge_train.report.page import render_report
from edge_train.report.results import Result, results_of
from edge_train.task import TrainingTask, outputs_for

log = logging.getLogger(__name__)

MOST_REFERENCE_BYTES = 500_000_000


def train_run(
    task: TrainingTask, run: RunFolder, unlabelled: Sequence[str] = ()
) -> tuple[list[Result], list[str]]:
    """Train into `run`, and return the validation and test results, and advice."""
    plan, network, device = task.plan, task.network, device_name()
    log.info("Training %d labels on %s. %s", len(plan.labels), device, plan.description())
    history = fit(task, run.checkpoint_file)
    results = results_of(task, history)

    checked = plan.test or plan.validation
    first = plan.inputs(checked[0])
    size = len(checked) * sum(one.nbytes for one in first.values())
    checked = checked[:: 1 + size // MOST_REFERENCE_BYTES]
    task.samples(checked, [plan.inputs(one) for one in checked]).save(run.reference_file)
    task.samples(*task.calibration()).save(run.calibration_file)
    early = np.array(history.early_outputs, np.float32)
    advice = advise(plan, results[0].score(), results[0].audience(), early)
    facts = {
        "device": device,
        "parameters": network.count_params(),
        "latency_ms": _latency_ms(network, first),
        "seed": plan.seed,
        "steps": plan.steps,
        "training": plan.description(),
        "reference": "test" if plan.test else "training" if plan.learn_validation else "validation",
        "scores": {result.split: result.summary() for result in results},
        "advice": advice,
        "skipped": [*unlabelled, *plan.skipped],
    }
    card = replace(task.card(), test_clips=plan.drawn_test_clips())
    write_whole(run.summary_file, card.to_json(**facts).encode())
    write_whole(
        run.report_file, render_report(plan, history, results, facts).encode(), private=True
    )
    with atomic_path(run.network) as draft:
        network.save(draft)
    run.checkpoint_file.unlink(missing_ok=True)
    return results, advice


def _latency_ms(network: keras.Model, inputs: Inputs) -> float:
    seconds = []
    for _ in range(11):
        start = time.perf_counter()
        outputs_for(network, [inputs])
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)
