"""One variant with one seed. A finished trial is kept, and an unfinished one carries on."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import keras

from edge_calibration.run_folder import reading
from edge_runtime.support.files import write_whole
from edge_train.backend import device_name
from edge_train.loop import fit
from edge_train.papers.ablation.costs import multiply_adds
from edge_train.papers.plan import PaperPlan
from edge_train.papers.task import PaperTask
from edge_train.report.results import results_of

ROUNDS = 5


@dataclass(frozen=True)
class Trial:
    seed: int
    accuracy: float
    scored_on: str
    training: str
    device: str
    parameters: int
    multiply_adds: int


def trial(plan: PaperPlan, folder: Path) -> Trial:
    """Studies that hold the same variant share its trials, since the plan names them."""
    identity = repr((plan.digest(), [one.key for one in plan.test]))
    file = folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.json"
    checkpoint = file.with_suffix(".npz")
    if file.exists():
        with reading(file):
            return Trial(**json.loads(file.read_text(encoding="utf-8")))
    keras.utils.clear_session()
    task = PaperTask(plan)
    result = results_of(task, fit(task, checkpoint, ROUNDS))[-1]
    done = Trial(
        plan.seed,
        result.score().accuracy,
        f"{result.split} clips, for {result.audience()} ({result.division()})",
        plan.description(),
        device_name(),
        task.network.count_params(),
        multiply_adds(task.network),
    )
    write_whole(file, json.dumps(asdict(done), indent=1).encode())
    checkpoint.unlink(missing_ok=True)
    return done
