"""The weights that ship with the trainer, as plain arrays, and starting a network from them."""

from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np

from edge_runtime.support.files import atomic_path

_BY_LABEL = ("classes", "fused_classes", "appearance_alone", "motion_alone")
"""The layers with an output for each label."""


def save_weights(network: keras.Model, labels: Sequence[str], path: Path) -> None:
    arrays = {
        f"{layer.name}/{number}": array
        for layer in network.layers
        for number, array in enumerate(layer.get_weights())
    }
    with atomic_path(path) as draft:
        np.savez_compressed(draft, labels=labels, **arrays)


def start_from(path: Path, network: keras.Model, labels: Sequence[str]) -> None:
    """Take every saved layer that fits. A label that both know keeps its output."""
    with np.load(path) as saved:
        known = saved["labels"].tolist()
        for layer in network.layers:
            arrays = layer.get_weights()
            for number, array in enumerate(arrays):
                if (stored := saved.get(f"{layer.name}/{number}")) is None:
                    continue
                if layer.name in _BY_LABEL:
                    columns = [known.index(label) if label in known else -1 for label in labels]
                    stored = np.where(np.array(columns) < 0, 0, stored[..., columns])
                if stored.shape == array.shape:
                    array[:] = stored
            if arrays:
                layer.set_weights(arrays)
