"""The bundled model's own answers, as the targets for rendered windows while a gesture is added.

Taught the true labels again, the network would drift from gestures that it only just recognises.
"""

from train.batches import Batch
from train.network import build_network
from train.plan import STARTER, Plan
from train.render.recipes import COMMANDS
from train.samples import outputs_for
from train.weights import start_from


class Teacher:
    def __init__(self, plan: Plan) -> None:
        known = sorted(COMMANDS.labels())
        self._network = build_network(plan.settings, len(known))
        start_from(STARTER, self._network, known)
        self._columns = [*map(plan.labels.index, known), len(plan.labels)]

    def marked(self, batch: Batch) -> Batch:
        rows = slice(batch.first_rendered, None)
        appearance, motion = (batch.inputs[name][rows] for name in ("appearance", "motion"))
        targets = batch.targets.copy()
        targets[rows] = 0
        targets[rows, self._columns] = outputs_for(self._network, appearance, motion)
        targets[rows, -1] = 1
        return batch._replace(targets=targets)
