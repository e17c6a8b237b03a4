import os
import re

import pytest
from hypothesis import settings

from edge_runtime import Recognizer
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources import read_recording
from edge_train.synthetic.motions.gestures import EXEMPLARS
from tests.helpers import SAMPLE, filmed, ok

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

LABELS = {"左へ": "swipe_left", "<b>up": "swipe_up", "wave": "wave"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` has two processes. The one that trains makes the shared run only once."""
    for item in items:
        trains = "run" in item.fixturenames or re.search("edge_train/|presets", item.nodeid)
        item.add_marker(pytest.mark.xdist_group("desktop" if trains else "device"))


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """Neither read the developer's secrets nor leave a pause in their home."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("EDGE_GESTURE_")]:
            patch.delenv(name)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _compiled():
    """Compile the kernels once, so that no test's patience is spent on that."""
    Recognizer().warm_up()


@pytest.fixture(scope="session")
def sample():
    return list(read_recording(SAMPLE))


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """Three gestures by five people, the last of them for testing, and one broken clip."""
    folder, rows = tmp_path_factory.mktemp("data"), ["path,label,person,split"]
    for number, (label, gesture) in enumerate(LABELS.items()):
        for take in range(10):
            frames, (span,) = filmed(EXEMPLARS[gesture], take)
            frames = [one for one in frames if span.start - 0.3 < one[1] < span.end + 0.4]
            name = f"{number}-{take}.mp4"
            write_clip(folder / name, [(frame, at - frames[0][1]) for frame, at in frames], 15)
            rows.append(f"{name},{label},p{take // 2},{'test' if take > 7 else 'train'}")
    (folder / "broken.mp4").write_bytes(b"")
    (folder / "clips.csv").write_text("\n".join([*rows, "broken.mp4,wave,p0,train"]))
    return folder


@pytest.fixture(scope="session")
def run(dataset, tmp_path_factory):
    """A short run from the pretrained weights, exported to int8 TFLite."""
    folder = tmp_path_factory.mktemp("runs") / "run"
    ok("train", dataset, "--out", folder, "--steps", 120)
    ok("export", folder)
    return folder
