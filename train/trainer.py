"""A whole training run: the loop, the scores, and the files that it leaves."""

import logging
import statistics
import time

import keras
import numpy as np

from calibration.run_folder import RunFolder, Samples
from edge_runtime.features.activity import activity
from edge_runtime.files import replacing, write_whole
from edge_runtime.model_card import NONE, ModelCard
from train.advice import advise
from train.loop import fit
from train.plan import MOTION_FLOOR, Plan
from train.report import Result, render_report
from train.samples import calibration_samples, outputs_for, plain_samples, predicted

log = logging.getLogger(__name__)

THRESHOLD = 0.5


def train_run(plan: Plan, run: RunFolder, device: str) -> tuple[list[Result], list[str]]:
    """Train `plan` into `run`, and return its validation and test results, and advice."""
    log.info(
        "Training %d labels on %s, at %g frames a second with a window of %g s.",
        len(plan.labels),
        device,
        plan.settings.frames_per_second,
        plan.settings.window_seconds,
    )
    network, history = fit(plan, run.checkpoint_file)
    validation = plain_samples(plan.validation, plan)
    unseen = validation._replace(outputs=np.array(history.validation_outputs, np.float32))
    results = [Result("validation", plan.labels, plan.train, plan.validation, unseen)]
    reference = predicted(network, plain_samples(plan.test, plan) if plan.test else validation)
    if plan.test:
        learnt = plan.train + (plan.validation if plan.learn_validation else [])
        results.append(Result("test", plan.labels, learnt, plan.test, reference))

    reference.save(run.reference_file)
    predicted(network, calibration_samples(plan)).save(run.calibration_file)
    audience = str(results[0].summary()["audience"])
    early = np.array(history.early_outputs, np.float32)
    advice = advise(plan, results[0].score(), audience, early)
    facts = {
        "device": device,
        "parameters": network.count_params(),
        "latency_ms": _latency_ms(network, reference),
        "seed": plan.seed,
        "steps": plan.steps,
        "reference": "test" if plan.test else "training" if plan.learn_validation else "validation",
        "scores": {result.split: result.summary() for result in results},
        "start": plan.start.stem if plan.start else "random",
        "advice": advice,
        "skipped": plan.skipped,
    }
    write_whole(run.summary_file, _card(plan).to_json(**facts).encode())
    write_whole(run.report_file, render_report(plan, history, results, facts).encode())
    with replacing(run.network) as draft:
        network.save(draft)
    run.checkpoint_file.unlink(missing_ok=True)
    return results, advice


def _card(plan: Plan) -> ModelCard:
    gestures = [one for one in plan.train + plan.validation if one.label != NONE]
    totals = [activity(one.plain_window(plan.settings.window_seconds)).total for one in gestures]
    thresholds = {label: THRESHOLD for label in plan.labels if label != NONE}
    least_motion = plan.least_motion or min(float(np.quantile(totals, 0.02)) / 2, MOTION_FLOOR)
    return ModelCard(plan.labels, plan.settings, thresholds, least_motion)


def _latency_ms(network: keras.Model, samples: Samples) -> float:
    seconds = []
    for _ in range(11):
        start = time.perf_counter()
        outputs_for(network, samples.appearance[:1], samples.motion[:1])
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)
