import numpy as np
import pytest

from edge_runtime.features import mosaic_shapes
from edge_runtime.settings import PRESETS, Settings
from edge_train.edge.weights import start_from
from edge_train.hyperparameters import STARTER
from edge_train.loop import copy_weights
from edge_train.networks.edge import build_network
from edge_train.networks.two_stream import two_stream


@pytest.mark.parametrize(("preset", "build"), [("edge", build_network), ("paper", two_stream)])
def test_it_has_the_papers_size_and_blocks(preset, build):
    network = build(PRESETS[preset], 10)
    assert 420_000 <= network.count_params() <= 460_000
    kernels = [network.get_layer(f"motion{n}_conv").kernel.shape for n in (1, 2, 3)]
    assert [(*shape[:2], shape[3]) for shape in kernels] == [(3, 7, 32), (3, 5, 64), (3, 3, 128)]


def test_the_training_form_computes_what_the_exported_form_does():
    labels, random = ["wave", "new", "none"], np.random.default_rng(0)
    training_model, network = (
        build_network(Settings(), 3, training=True),
        build_network(Settings(), 3),
    )
    start_from(STARTER, training_model, labels)
    copy_weights(training_model, network)
    batch = {
        k: random.normal(0, 30, (2, *v)).astype("f") for k, v in mosaic_shapes(Settings()).items()
    }
    logits = np.asarray(training_model(batch))[:, :3]
    assert (logits[:, 1] == 0).all()
    expected = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(np.asarray(network(batch))[:, :3], expected, atol=1e-4)
