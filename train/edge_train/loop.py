"""The training loop, in backend-neutral Keras.

Every batch is a function of the seed and the step, so a resumed run ends where an unbroken one
would have.
"""

import json
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from tqdm import tqdm

from edge_calibration.run_folder import reading
from edge_calibration.windows.cache import Arrays
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import atomic_path
from edge_runtime.support.native_logs import native_logs_hidden
from edge_train.task import TrainingTask

log = logging.getLogger(__name__)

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
    validation_outcomes: list[dict[str, Any]] = field(default_factory=list)
    """The fields of each validation take's `Outcome`, from that same time."""
    early_outputs: list[list[float]] = field(default_factory=list)
    """For the training and validation clips, from before they could be learnt by heart."""


def fit(task: TrainingTask, checkpoint: Path, rounds: int = ROUNDS) -> History:
    """Train, or carry on from `checkpoint`, and leave the weights in the task's network."""
    plan, training_model = task.plan, task.training_model
    training_model.optimizer.build(training_model.trainable_variables)
    history = _restore(checkpoint, task) if checkpoint.exists() else History()
    losses: list[float] = []
    stops = {plan.held_out_steps, *np.linspace(0, plan.steps, rounds + 1).round().astype(int)}
    done = history.steps[-1] if history.steps else 0
    with (
        ThreadPoolExecutor(1) as pool,
        tqdm(range(done, plan.steps), "Training", plan.steps, initial=done, disable=None) as steps,
    ):
        upcoming = pool.submit(task.batch, done)
        for step in steps:
            current, upcoming = upcoming.result(), pool.submit(task.batch, step + 1)
            training_model.optimizer.learning_rate = plan.learning_rate(step)
            with native_logs_hidden() if step == done else nullcontext():
                losses.append(training_model.train_on_batch(*current))
            if step + 1 in stops:
                copy_weights(training_model, task.network)
                note = _measure(history, step + 1, float(np.mean(losses)), task)
                losses.clear()
                if not history.early_outputs and step >= EARLY_SHARE * plan.steps:
                    early = task.probabilities(plan.train + plan.validation)
                    history.early_outputs = early.round(3).tolist()
                notes = {"plan": plan.digest(), "history": json.dumps(asdict(history))}
                save_state(checkpoint, training_model, **notes)
                steps.write(f"Step {step + 1} of {plan.steps}: {note}", sys.stderr)
    copy_weights(training_model, task.network)
    if not plan.steps:
        _measure(history, 0, 0.0, task)
    return history


def copy_weights(source: keras.Model, target: keras.Model) -> None:
    for layer in target.layers:
        if layer.weights:
            layer.set_weights(source.get_layer(layer.name).get_weights())


def _measure(history: History, step: int, loss: float, task: TrainingTask) -> str:
    plan = task.plan
    history.steps.append(step)
    history.loss.append(float(loss))
    if step > plan.held_out_steps:
        return f"the loss is {loss:.3f}. The validation clips are now learnt too."
    outputs = task.probabilities(plan.validation)
    truths = [plan.labels.index(example.label) for example in plan.validation]
    accuracy = float((outputs.argmax(axis=1) == truths).mean())
    history.validation_accuracy.append(accuracy)
    history.validation_outputs = outputs.tolist()
    if 0 < step == plan.held_out_steps:
        history.validation_outcomes = [asdict(one) for one in task.outcomes(plan.validation)]
    return f"the loss is {loss:.3f}, and the validation accuracy is {accuracy:.1%}."


def save_state(checkpoint: Path, training_model: keras.Model, **notes: Any) -> None:
    """Keep the weights, dropout's random state and the optimiser's moments."""
    values = [ops.convert_to_numpy(variable) for variable in _state(training_model)]
    if not all(np.isfinite(value).all() for value in values):
        raise GestureError(
            "training diverged: a weight is no longer a number. Try another --seed and --out."
        )
    with atomic_path(checkpoint) as draft:
        np.savez(draft, *values, **notes)


def restore_state(saved: Arrays, training_model: keras.Model) -> None:
    for number, variable in enumerate(_state(training_model)):
        variable.assign(saved[f"arr_{number}"])


def _state(training_model: keras.Model) -> list[keras.Variable]:
    return [*training_model.variables, *training_model.optimizer.variables]


def _restore(checkpoint: Path, task: TrainingTask) -> History:
    with reading(checkpoint), np.load(checkpoint) as saved:
        if str(saved["plan"]) != task.plan.digest():
            raise GestureError(
                "this unfinished run began with other clips or options. Repeat those to resume "
                "it, delete this file to start again, or choose another --out."
            )
        restore_state(saved, task.training_model)
        history = History(**json.loads(str(saved["history"])))
    log.info("Resuming from step %d.", history.steps[-1])
    return history
