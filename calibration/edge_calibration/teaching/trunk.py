"""The frozen network that describes a window, and the bank of rendered windows that it described.

`edge_export.trunk` makes both files from the bundled model's weights.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_calibration.teaching.graph import Graph
from edge_runtime.features import mosaic_shapes
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.settings import Settings
from edge_runtime.settings.edge import POSE_SETTLE_SECONDS
from edge_runtime.support.errors import GestureError

TRUNK_FILE = Path(__file__).with_name("shipped") / "trunk.int8.tflite"
BANK_FILE = TRUNK_FILE.with_name("bank.npz")

Features = NDArray[np.int8]
"""(windows, WIDTH), in units of `STEP`. Each row has a length of about 1."""
WIDTH, STEP = 880, 1 / 256
BRANCHES = {"appearance": slice(0, 640), "motion": slice(640, WIDTH)}
"""The part of a row that comes from each mosaic."""

FAINTEST_MOTION = 1e-4
"""The least `Activity.total` that is worth describing. A held pose has a few times as much."""
PATH_CHANNEL, PATH_PER_MOTION = 2, 240
"""The mean of this channel of the motion mosaic is at least so many times `Activity.total`."""


class Bank(NamedTuple):
    features: Features
    labels: NDArray[np.str_]
    """`none`, or the bundled gesture of the take from which the window was cut."""

    @classmethod
    def load(cls) -> "Bank":
        with np.load(BANK_FILE) as saved:
            return cls(saved["features"], saved["labels"])


@dataclass(frozen=True)
class Base:
    """All of a taught model that is not learnt: the trunk, and perhaps the bundled model."""

    trunk: bytes
    bundled: Model | None

    @classmethod
    def load(cls, keep_bundled: bool) -> "Base":
        bundled = Model.open(BUNDLED_MODEL) if keep_bundled else None
        needed = mosaic_shapes(Settings()).items()
        if bundled and not needed <= mosaic_shapes(bundled.card.require_live()).items():
            raise GestureError("the bundled model has other inputs. Reinstall edge-gesture.")
        return cls(TRUNK_FILE.read_bytes(), bundled)

    @property
    def kept(self) -> ModelCard:
        """The bundled model's card, or one with no gestures."""
        alone = ModelCard((), Settings(settle_seconds=POSE_SETTLE_SECONDS), {})
        return self.bundled.card if self.bundled else alone

    def digest(self) -> str:
        whole = self.trunk + (self.bundled.network if self.bundled else b"")
        return hashlib.sha256(whole + self.kept.to_json().encode()).hexdigest()

    def graph(self) -> tuple[Graph, int, int | None]:
        """A graph to add to, its features, and the score of each of `kept.thresholds`."""
        if not self.bundled:
            graph = Graph(self.trunk)
            return graph, graph.dequantised(graph.output), None
        graph, card = Graph(self.bundled.network), self.bundled.card
        outputs, pick = graph.dequantised(graph.output), np.eye(len(card.labels) + 1)
        shown = graph.dense(outputs, pick[:, [card.labels.index(one) for one in card.thresholds]])
        scores = graph.multiplied(shown, graph.dense(outputs, pick[:, -1:]))
        scores = graph.multiplied(scores, _moved_enough(graph, card.least_motion))
        return graph, graph.dequantised(graph.include(self.trunk)), scores

    def probe(self) -> bytes:
        """A network whose output is the features, followed by the bundled gestures' scores."""
        if not self.bundled:
            return self.trunk
        graph, features, scores = self.graph()
        assert scores is not None
        return graph.serialised(graph.joined(features, scores))


def _moved_enough(graph: Graph, least_motion: float) -> int:
    """1 or 0. A faint new gesture lets in windows that the bundled model has never been shown."""
    means = graph.channel_means(graph.dequantised(graph.inputs["motion"]))
    steepness, path = 1000, np.eye(4)[:, [PATH_CHANNEL]]
    step = graph.dense(means, steepness * path, -steepness * PATH_PER_MOTION * least_motion, True)
    return graph.dense(step, [[1 / 6]])
