"""Parameters, operations and time of each network at its published size, against C3D."""

import math
import statistics
import time
from dataclasses import dataclass

import keras
import numpy as np

from edge_runtime.settings import C3dSettings, PaperSettings, Published
from edge_train.papers.task import build_network
from edge_train.task import outputs_for

NETWORKS: dict[str, Published] = {
    "paper": PaperSettings(),
    "C3D, on colour": C3dSettings(streams="colour", attention="none"),
    "c3d, on colour": C3dSettings(streams="colour"),
}
ROUNDS = 5


@dataclass(frozen=True)
class Cost:
    parameters: int
    multiply_adds: int
    milliseconds: float


def multiply_adds(network: keras.Model) -> int:
    """Those of the convolutions and dense layers for one clip, which are nearly all."""
    total = 0
    for layer in network.layers:
        if hasattr(layer, "kernel"):
            output = layer.output
            total += math.prod(layer.kernel.shape) * math.prod(output.shape[1:-1])
    return total


def network_costs(classes: int) -> dict[str, Cost]:
    """Untrained, in Keras at float32, and timed in turns on one clip."""
    networks = {name: build_network(settings, classes) for name, settings in NETWORKS.items()}
    seconds: dict[str, list[float]] = {name: [] for name in NETWORKS}
    for _ in range(ROUNDS):
        for name, settings in NETWORKS.items():
            inputs = {key: np.ones(shape, np.int8) for key, shape in settings.input_shapes.items()}
            start = time.perf_counter()
            outputs_for(networks[name], [inputs])
            seconds[name].append(time.perf_counter() - start)
    return {
        name: Cost(one.count_params(), multiply_adds(one), 1000 * statistics.median(seconds[name]))
        for name, one in networks.items()
    }
