import json
import os
import subprocess
import sys

import pytest

from edge_export import export
from edge_runtime import GestureError
from edge_train import train
from tests.helpers import ROOT, ok


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_importing_loads_no_large_library():
    done = python("import sys, edge_train, edge_export; print(*sys.modules)")
    assert "edge_train.trainer" in done.stdout.split()
    assert not {"cv2", "keras", "numba", "numpy", "tensorflow"} & set(done.stdout.split())


@pytest.mark.parametrize("call", ["edge_train.train('a', 'b')", "edge_export.export('a')"])
def test_a_missing_extra_is_named(call):
    done = python(
        f"import sys; sys.modules['keras'] = None; import edge_train, edge_export; {call}"
    )
    assert "pip install '.[train]'" in done.stderr


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"preset": "fast"}, "fast is not a preset"),
        ({"steps": 0}, "steps must"),
        ({"seed": -1}, "seed must"),
        ({"test_share": 20}, "test_share must"),
        ({"cache_gb": -1}, "cache_gb must"),
        ({"as_published": True}, "--as-published is for"),
        ({"preset": "c3d", "keep_bundled": True}, "--keep-bundled is for"),
    ],
)
def test_train_refuses_a_wrong_argument_before_it_writes(tmp_path, wrong, words):
    with pytest.raises(GestureError, match=words):
        train("data", tmp_path / "run", **wrong)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("wrong", [{"format": "coreml"}, {"precision": "int4"}])
def test_export_refuses_an_unknown_form(wrong):
    with pytest.raises(GestureError, match="Use one of"):
        export("run", **wrong)


@pytest.mark.slow
def test_a_run_trained_with_jax_exports(dataset, tmp_path):
    install = "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable
    where = "--target", tmp_path / "jax", "--constraint", ROOT / "requirements-dev.txt"
    subprocess.run([sys.executable, *install, *where, "jax"], check=True)
    with_jax = os.environ | {"PYTHONPATH": str(tmp_path / "jax"), "KERAS_BACKEND": "jax"}
    run = tmp_path / "run"
    ok("train", dataset, "--out", run, "--steps", 120, env=with_jax)
    assert json.loads((run / "run.json").read_text())["device"].endswith("(jax)")
    # Export writes nothing unless TensorFlow's model gives the answers that JAX's gave.
    assert ok("export", run, "--precision", "float32", env=with_jax).endswith(".tflite\n")
