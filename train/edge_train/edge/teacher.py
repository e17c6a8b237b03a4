"""The bundled model's own answers, as the targets for rendered windows while a gesture is added.

Taught the true labels again, the network would drift from gestures that it only just recognises.
"""

from edge_train.edge.batches import Batch
from edge_train.edge.plan import STARTER, Plan
from edge_train.edge.weights import start_from
from edge_train.networks.edge import build_network
from edge_train.synthetic.recipes import COMMANDS
from edge_train.task import outputs_for


class Teacher:
    def __init__(self, plan: Plan) -> None:
        known = sorted(COMMANDS.labels())
        self._network = build_network(plan.settings, len(known))
        start_from(STARTER, self._network, known)
        self._columns = [*map(plan.labels.index, known), len(plan.labels)]

    def marked(self, batch: Batch) -> Batch:
        rows = slice(batch.first_rendered, None)
        rendered = (
            {name: mosaics[row] for name, mosaics in batch.inputs.items()}
            for row in range(batch.first_rendered, len(batch.targets))
        )
        targets = batch.targets.copy()
        targets[rows] = 0
        targets[rows, self._columns] = outputs_for(self._network, rendered)
        targets[rows, -1] = 1
        return batch._replace(targets=targets)
