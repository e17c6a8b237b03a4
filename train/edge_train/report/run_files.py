"""The files that a finished run leaves: its network, samples, summary and report."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import asdict, replace

import keras
import numpy as np

from edge_calibration.data.clips import digests
from edge_calibration.metrics.take_scores import UNSEEN_GESTURE, refusal
from edge_calibration.run_folder import RunFolder
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.files import atomic_path, write_whole
from edge_train.backend import device_name
from edge_train.loop import History
from edge_train.report.advice import advise
from edge_train.report.page import render_report
from edge_train.report.results import results_of
from edge_train.report.summary import TrainingResult
from edge_train.task import TrainingTask, outputs_for

MOST_REFERENCE_BYTES = 500_000_000
OWN_TAKES = 100
"""How many of its own takes a network is tried on."""


def write_run(
    task: TrainingTask, history: History, run: RunFolder, unlabelled: Sequence[str] = ()
) -> TrainingResult:
    plan, network, skipped = task.plan, task.network, [*unlabelled, *task.plan.skipped]
    results = results_of(task, history)
    scores = {result.split: result.summary() for result in results}

    checked = plan.test or plan.validation
    first = checked[0].inputs(plan.settings)
    size = len(checked) * sum(one.nbytes for one in first.values())
    checked = checked[:: 1 + size // MOST_REFERENCE_BYTES]
    task.samples(checked, [one.inputs(plan.settings) for one in checked]).save(run.reference_file)
    task.samples(*task.calibration()).save(run.calibration_file)
    early = np.array(history.early_outputs, np.float32)
    refused = _refusal(task)
    held_out = scores["validation"]
    advice = advise(plan, results[0].score(), held_out.audience, early, held_out.events)
    # A network that has learnt nothing disputes every label, which would mislead.
    advice = [f"It is refused, since {refused}"] if refused else advice
    facts = {
        "device": device_name(),
        "parameters": network.count_params(),
        "latency_ms": _latency_ms(network, first),
        "seed": plan.seed,
        "steps": plan.steps,
        "training": plan.description(),
        "reference": "test" if plan.test else "training" if plan.learn_validation else "validation",
        "scores": {split: asdict(score) for split, score in scores.items()},
        "advice": advice,
        "refusal": refused,
        "skipped": skipped,
    }
    learnt = digests(one.clip for one in plan.learnt)
    card = replace(task.card(), test_clips=plan.drawn_test_clips(), learnt_clips=learnt)
    write_whole(run.summary_file, card.to_json(**facts).encode())
    write_whole(
        run.report_file, render_report(plan, history, results, facts).encode(), private=True
    )
    with atomic_path(run.network) as draft:
        network.save(draft)
    run.checkpoint_file.unlink(missing_ok=True)
    return TrainingResult(run.path, run.report_file, plan.labels, scores, advice, skipped, refused)


def _refusal(task: TrainingTask) -> str | None:
    plan = task.plan
    if not plan.steps:
        return None
    usual = plan.hyperparameters.steps(len(plan.learnt))
    own = task.outcomes(plan.learnt[:: 1 + len(plan.learnt) // OWN_TAKES])
    if plan.steps < usual:
        return refusal(own, f"{plan.steps} steps were too few. Leave out --steps, to take {usual}.")
    return refusal(own, UNSEEN_GESTURE)


def _latency_ms(network: keras.Model, inputs: Inputs) -> float:
    seconds = []
    for _ in range(11):
        start = time.perf_counter()
        outputs_for(network, [inputs])
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)
