import json
import shutil
from dataclasses import replace

import keras
import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper

from edge_calibration.device.parity import TOLERANCES, compare
from edge_calibration.run_folder import RunFolder, Samples
from edge_export import export, to_onnx
from edge_runtime import GestureError
from edge_runtime.model.engines import litert
from edge_runtime.model.file import Model, with_card
from edge_runtime.sources import Recording
from tests.helpers import cli, ok, refused


@pytest.fixture(scope="module")
def exported(run):
    for options in ("tflite float32", "onnx int8", "onnx float32", "tensorrt int8"):
        format, precision = options.split()
        result = export(str(run), format=format, precision=precision)
        assert result.path.stat().st_size == result.size_bytes
    return run


def test_parity_sets_every_export_beside_the_trainers_model(exported):
    trainer, *rows = json.loads(ok("parity", exported, "--json"))["models"]
    assert trainer["engine"].startswith(("CPU ", "GPU "))
    assert len(rows) == 5
    for row in rows:
        assert row["largest_error"] < (0.1 if "int8" in row["name"] else 1e-3)


def test_an_export_gives_the_trainers_outputs_from_the_clip_itself(exported, dataset):
    model = Model.open(exported / "model.float32.onnx")
    outputs = model.engine(model.inputs(Recording(dataset / "0-8.mp4")))
    expected = Samples.load(exported / "reference.npz").outputs[0]
    np.testing.assert_allclose(outputs, expected, atol=1e-3)


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_weights_that_go_around_the_converter_give_the_same_answers(run, monkeypatch, precision):
    monkeypatch.setattr(to_onnx, "LARGE_WEIGHT", 1000)
    card, samples = RunFolder(run).summary()[0], Samples.load(run / "calibration.npz")
    network = keras.saving.load_model(run / "model.keras", compile=False)
    data = to_onnx.to_onnx(network, card, samples.inputs if precision == "int8" else None, False)
    assert {one.name for one in onnx.load_from_string(data).graph.input} == {"appearance", "motion"}
    assert not compare("", Model.from_bytes(data), 0, samples, TOLERANCES[precision]).failure


def test_every_convolution_runs_in_int8_under_xnnpack(run):
    interpreter = litert().Interpreter(model_path=str(run / "model.int8.tflite"))
    interpreter.allocate_tensors()
    operations, tensors = interpreter._get_ops_details(), interpreter.get_tensor_details()
    taken = {int(k) for one in operations if one["op_name"] == "DELEGATE" for k in one["inputs"]}
    convolutions = [one for one in operations if one["op_name"] == "CONV_2D"]
    assert len(convolutions) == 8
    assert all(one["inputs"][1] in taken for one in convolutions)
    assert not [one for one in tensors if one["dtype"] == np.float32]
    assert [one["quantization"] for one in interpreter.get_input_details()] == [(1, 0)] * 2
    assert (run / "model.int8.tflite").stat().st_size < 600_000


def test_the_tensorrt_file_keeps_tensorrts_rules(exported):
    model = onnx.load(exported / "model.int8.tensorrt.onnx")
    onnx.checker.check_model(model)
    constants = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer}
    makers = {name: node for node in model.graph.node for name in node.output}
    pairs = [node for node in model.graph.node if "uantizeLinear" in node.op_type]
    for node in pairs:
        scale, zero = (constants[name] for name in node.input[1:])
        assert (zero.dtype, zero.any(), (scale > 0).all()) == (np.int8, False, True)
        assert scale.size == 1 or (node.attribute[0].name, node.attribute[0].i) == ("axis", 0)
        assert node.input[0] not in makers or makers[node.input[0]].op_type != "Softmax"
    convolutions = [node for node in model.graph.node if node.op_type == "Conv"]
    assert len(convolutions) == 8
    for node in convolutions:
        assert [makers[name].op_type for name in node.input[:2]] == ["DequantizeLinear"] * 2
        assert constants[node.input[2]].dtype == np.float32


def test_an_onnx_card_can_be_replaced_and_stock_onnx_runtime_reads_it(exported):
    model = Model.open(exported / "model.int8.onnx")
    card = replace(model.card, thresholds=dict.fromkeys(model.card.thresholds, 0.99))
    data = with_card(model.network, card)
    assert Model.from_bytes(data).card == card
    assert (
        "0.99"
        in onnxruntime.InferenceSession(data)
        .get_modelmeta()
        .custom_metadata_map["edge-gesture.json"]
    )


def test_an_engine_asked_for_by_name_never_falls_back(exported, monkeypatch, tmp_path):
    path = exported / "model.int8.tensorrt.onnx"
    with pytest.raises(GestureError, match="no tensorrt engine"):
        Model.open(path, "tensorrt")
    # As on a Jetson whose ONNX Runtime lists the GPU but cannot start it.
    listed = ["TensorrtExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.warns(UserWarning, match="not in available provider"):
        assert Model.open(path).engine.name == "ONNX Runtime (cpu)"
    with (
        pytest.warns(UserWarning, match="not in available"),
        pytest.raises(GestureError, match="cuda engine"),
    ):
        Model.open(path, "cuda")


def test_a_mismatch_fails_parity_and_export_and_keeps_the_old_file(run, tmp_path):
    folder = shutil.copytree(run, tmp_path / "run")
    for name in ("reference.npz", "calibration.npz"):
        samples = Samples.load(folder / name)
        samples._replace(outputs=np.roll(samples.outputs, 1, axis=1)).save(folder / name)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert cli("parity", folder).returncode == 1
    assert "differs from the float model" in refused("export", folder)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
