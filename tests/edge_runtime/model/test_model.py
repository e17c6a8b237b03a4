import io
import json
import sys
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_runtime.model.card import ModelCard
from edge_runtime.model.engines import OnnxEngine, litert
from edge_runtime.model.file import BUNDLED_MODEL, CARD_NAME, LARGEST_CARD_BYTES, Model, with_card
from edge_runtime.support.errors import GestureError
from tests.helpers import ROOT

DATA = BUNDLED_MODEL.read_bytes()
MODEL = Model.from_bytes(DATA)


def test_the_file_opens_in_the_stock_interpreter_and_is_small():
    interpreter = litert().Interpreter(model_path=str(BUNDLED_MODEL))
    assert len(interpreter.get_input_details()) == 4
    assert len(DATA) < 750_000


@given(
    st.lists(
        st.text(min_size=1).filter(lambda text: text != "none"), min_size=6, max_size=6, unique=True
    )
)
def test_a_card_keeps_labels_in_any_script(labels):
    card = replace(MODEL.card, labels=tuple(labels), thresholds=dict.fromkeys(labels, 0.5))
    assert Model.from_bytes(with_card(MODEL.network, card)).card == card


@given(st.integers(0, len(MODEL.network) - 1), st.booleans())
def test_a_damaged_or_cut_off_file_is_refused(place, cut):
    damaged = DATA[:place] + (b"" if cut else bytes([DATA[place] ^ 1]) + DATA[place + 1 :])
    with pytest.raises(GestureError, match=r"damaged|cut off"):
        Model.from_bytes(damaged)


def test_a_foreign_network_is_refused(tmp_path):
    (tmp_path / "other.tflite").write_bytes(MODEL.network)
    with pytest.raises(GestureError, match=r"other\.tflite: .*not made by edge-gesture"):
        Model.open(tmp_path / "other.tflite")


def test_each_presets_card_of_the_first_format_opens_whole():
    for stored in json.loads((ROOT / "tests/format_1/cards.json").read_text()):
        card = ModelCard.from_fields(stored)
        again = json.loads(card.to_json())
        assert ModelCard.from_fields(again) == card
        assert stored["settings"].items() <= again["settings"].items()
        assert again | {"format": 1, "settings": stored["settings"]} == stored | {
            "learnt_clips": [],
            "on_request": [],
        }


def test_a_newer_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("edge_runtime.model.card.FORMAT_VERSION", 99)
        newer = with_card(MODEL.network, MODEL.card)
    with pytest.raises(GestureError, match=r"format 99.*Upgrade"):
        Model.from_bytes(newer)


def test_a_gpu_engine_is_not_swapped_for_litert():
    with pytest.raises(GestureError, match="needs ONNX"):
        Model.open(BUNDLED_MODEL, "tensorrt")


@pytest.mark.parametrize(
    ("method", "words"), [(zipfile.ZIP_DEFLATED, "too large"), (zipfile.ZIP_BZIP2, "damaged")]
)
def test_a_card_that_unzips_to_a_great_size_is_refused_unread(monkeypatch, method, words):
    monkeypatch.setattr("edge_runtime.model.file.LARGEST_CARD_BYTES", 100_000)
    file = io.BytesIO(MODEL.network)
    with zipfile.ZipFile(io.BytesIO(DATA)) as good, zipfile.ZipFile(file, "a", method) as archive:
        archive.writestr(CARD_NAME, good.read(CARD_NAME) + b" " * 20_000_000)
    tracemalloc.start()
    with pytest.raises(GestureError, match=words):
        Model.from_bytes(file.getvalue())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.fixture
def quantised_convolution():
    """In the form that `export --format tensorrt` writes, with a float bias."""
    pytest.importorskip("onnxruntime")
    onnx = pytest.importorskip("onnx")
    graph = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        network (float[1,1,2,2] x) => (float[1,1,2,2] y) {
            xq = QuantizeLinear(x, scale, zero)
            xd = DequantizeLinear(xq, scale, zero)
            wd = DequantizeLinear(weight, scale, zero)
            sum = Conv(xd, wd, bias)
            yq = QuantizeLinear(sum, scale, zero)
            y = DequantizeLinear(yq, scale, zero)
        }""")
    values = {"scale": np.float32(0.1), "zero": np.int8(0), "bias": np.ones(1, np.float32)}
    for name, value in (values | {"weight": np.ones((1, 1, 1, 1), np.int8)}).items():
        graph.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
    return graph.SerializeToString()


def test_an_onnx_card_has_the_same_limit(quantised_convolution):
    assert Model.from_bytes(with_card(quantised_convolution, MODEL.card)).card == MODEL.card
    card = replace(MODEL.card, test_clips=("x" * LARGEST_CARD_BYTES,))
    with pytest.raises(GestureError, match="too large"):
        Model.from_bytes(with_card(quantised_convolution, card))


def test_tensorrt_is_handed_float_biases(quantised_convolution, tmp_path, monkeypatch):
    import onnx
    import onnxruntime

    def on_cpu(network, options, providers, **_):
        """Optimises as much as it was asked to, short of the CPU's own fusions."""
        ours, basic = (
            onnxruntime.SessionOptions(),
            onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC,
        )
        ours.graph_optimization_level = min(options.graph_optimization_level, basic, key=int)
        ours.optimized_model_filepath = str(tmp_path / "handed.onnx")
        session = real(network, ours, ["CPUExecutionProvider"])
        session.get_providers = lambda: [providers[0][0]]
        return session

    real = onnxruntime.InferenceSession
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(onnxruntime, "InferenceSession", on_cpu)
    monkeypatch.setattr(
        onnxruntime, "get_available_providers", lambda: ["TensorrtExecutionProvider"]
    )
    OnnxEngine(quantised_convolution, "tensorrt")
    handed = onnx.load(tmp_path / "handed.onnx").graph
    assert [node.input[2] for node in handed.node if node.op_type == "Conv"] == ["bias"]
    assert onnx.TensorProto.INT32 not in {one.data_type for one in handed.initializer}


@pytest.mark.parametrize("package", ["ai_edge_litert", "onnxruntime"])
def test_a_library_that_does_not_load_is_not_blamed_on_the_model(package, tmp_path, monkeypatch):
    (tmp_path / f"{package}.py").write_text("raise ImportError('GLIBC_2.38 not found')")
    monkeypatch.syspath_prepend(tmp_path)
    for name in [name for name in sys.modules if name.startswith(package)]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(GestureError, match=rf"{package} is installed, but .*GLIBC_2\.38"):
        Model.from_bytes(with_card(b"onnx", MODEL.card) if package == "onnxruntime" else DATA)
