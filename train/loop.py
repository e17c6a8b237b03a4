"""The training loop, in backend-neutral Keras.

Every batch is a function of the seed and the step, so a resumed run ends where an unbroken one
would have.
"""

import json
import logging
import math
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from tqdm import tqdm

from calibration.run_folder import Samples, reading
from edge_runtime.chatter import chatter_hidden
from edge_runtime.errors import GestureError
from edge_runtime.files import replacing
from train.backend import training_precision
from train.batches import Batch, Batches
from train.network import build_network, copy_weights
from train.plan import Plan
from train.samples import label_outputs, plain_samples, predicted
from train.teacher import Teacher
from train.weights import start_from

log = logging.getLogger(__name__)

WEIGHT_DECAY = 0.05
STREAM_LOSS_WEIGHT = 0.5
"""Each stream also answers alone, so that neither leans on the other."""
EARLY_SHARE = 0.15
ROUNDS = 15
"""How often a run is measured and checkpointed."""


@dataclass
class History:
    steps: list[int] = field(default_factory=list)
    loss: list[float] = field(default_factory=list)
    validation_accuracy: list[float] = field(default_factory=list)
    validation_outputs: list[list[float]] = field(default_factory=list)
    """From the last time that the validation clips were still unseen."""
    early_outputs: list[list[float]] = field(default_factory=list)
    """For the training and validation clips, from before they could be learnt by heart."""


def fit(plan: Plan, checkpoint: Path) -> tuple[keras.Model, History]:
    """Train, or carry on from `checkpoint`, and return the network in its float32 form."""
    keras.utils.set_random_seed(plan.seed)
    network, learner = build_network(plan.settings, len(plan.labels)), _learner(plan)
    if plan.start:
        start_from(plan.start, learner, plan.labels)
    history = _restore(checkpoint, learner, plan) if checkpoint.exists() else History()
    validation = plain_samples(plan.validation, plan)
    turn, batch = plan.held_out_steps, _batches(plan)
    losses: list[float] = []
    stops = {turn, *np.linspace(0, plan.steps, ROUNDS + 1).round().astype(int)}
    done = history.steps[-1] if history.steps else 0
    with (
        ThreadPoolExecutor(1) as pool,
        tqdm(range(done, plan.steps), "Training", plan.steps, initial=done, disable=None) as steps,
    ):
        upcoming = pool.submit(batch, done)
        for step in steps:
            current, upcoming = upcoming.result(), pool.submit(batch, step + 1)
            learner.optimizer.learning_rate = plan.peak_rate * rate_share(step, turn, plan.steps)
            with chatter_hidden() if step == done else nullcontext():
                losses.append(learner.train_on_batch(current.inputs, current.targets))
            if step + 1 in stops:
                copy_weights(learner, network)
                unseen = validation if step < turn else None
                note = _measure(history, step + 1, float(np.mean(losses)), network, unseen)
                losses.clear()
                if not history.early_outputs and step >= EARLY_SHARE * plan.steps:
                    history.early_outputs = label_outputs(network, plan).round(3).tolist()
                _save(checkpoint, learner, plan, history)
                steps.write(f"Step {step + 1} of {plan.steps}: {note}", sys.stderr)
    copy_weights(learner, network)
    if not plan.steps:
        _measure(history, 0, 0.0, network, validation)
    return network, history


def rate_share(step: int, turn: int, steps: int) -> float:
    """One warm-up and cosine decay until `turn`, then a lower one to the end."""
    start, end, peak = (0, turn, 1.0) if step < turn else (turn, steps, 0.7)
    progress = (step - start + 0.5) / (end - start)
    return peak * min(10 * progress, 1) * (1 + math.cos(math.pi * progress)) / 2


def _batches(plan: Plan) -> Callable[[int], Batch]:
    batches = Batches(plan)
    if not plan.keeps_bundled:
        return batches.at
    teacher = Teacher(plan)
    return lambda step: teacher.marked(batches.at(step))


def _learner(plan: Plan) -> keras.Model:
    keras.config.set_dtype_policy(training_precision())
    learner = build_network(plan.settings, len(plan.labels), training=True, dropout=plan.dropout)
    keras.config.set_dtype_policy("float32")
    # The streams' own outputs start untrained, and would pull at what is to be kept.
    weight = 0.0 if plan.keeps_bundled else STREAM_LOSS_WEIGHT
    optimizer = keras.optimizers.AdamW(weight_decay=WEIGHT_DECAY)
    learner.compile(optimizer, lambda targets, logits: _loss(targets, logits, weight))
    learner.optimizer.build(learner.trainable_variables)
    return learner


def _loss(targets: Any, logits: Any, stream_weight: float) -> Any:
    """Cross-entropy of the label, fused and for each stream, and of whether a gesture ended."""
    count = targets.shape[1] - 2
    labels, ended, ended_known = targets[:, :count], targets[:, count], targets[:, count + 1]
    fused, appearance, motion = (
        -ops.sum(labels * ops.log_softmax(logits[:, first : first + count]), 1)
        for first in (0, count + 1, 2 * count + 1)
    )
    ending = ended_known * ops.binary_crossentropy(ended, logits[:, count], from_logits=True)
    return fused + ending + stream_weight * (appearance + motion)


def _measure(
    history: History, step: int, loss: float, network: keras.Model, validation: Samples | None
) -> str:
    history.steps.append(step)
    history.loss.append(float(loss))
    if validation is None:
        return f"loss {loss:.3f}, learning from the validation clips too"
    outputs = predicted(network, validation).outputs
    accuracy = float((outputs[:, :-1].argmax(axis=1) == validation.labels).mean())
    history.validation_accuracy.append(accuracy)
    history.validation_outputs = outputs.tolist()
    return f"loss {loss:.3f}, validation accuracy {accuracy:.1%}"


def _state(learner: keras.Model) -> list[keras.Variable]:
    """Weights, dropout's random state and the optimiser's moments."""
    return [*learner.variables, *learner.optimizer.variables]


def _save(checkpoint: Path, learner: keras.Model, plan: Plan, history: History) -> None:
    values = [ops.convert_to_numpy(variable) for variable in _state(learner)]
    with replacing(checkpoint) as draft:
        np.savez(draft, *values, plan=plan.digest(), history=json.dumps(asdict(history)))


def _restore(checkpoint: Path, learner: keras.Model, plan: Plan) -> History:
    with reading(checkpoint), np.load(checkpoint) as saved:
        if str(saved["plan"]) != plan.digest():
            raise GestureError(
                "this unfinished run began with other clips or options. Repeat those to resume "
                "it, delete this file to start again, or choose another --out."
            )
        for number, variable in enumerate(_state(learner)):
            variable.assign(saved[f"arr_{number}"])
        history = History(**json.loads(str(saved["history"])))
    log.info("Resuming from step %d.", history.steps[-1])
    return history
