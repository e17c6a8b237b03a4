import pytest

from edge_runtime import Recognizer
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.recognition.classifier import classify
from edge_runtime.sources import Recording
from tests.helpers import SAMPLE, SAMPLE_GESTURES

MODEL = Model.open(BUNDLED_MODEL)


@pytest.mark.parametrize(
    ("start", "end", "gesture"),
    list(zip((0, 3.2, 8.6, 13, 16.3), (3.5, 7, 12, 16.4, 20), SAMPLE_GESTURES, strict=True)),
)
def test_a_clip_with_its_lift_and_drop_is_named_as_run_names_it(start, end, gesture):
    clip = Recording(SAMPLE, start, end)
    (event,) = Recognizer(MODEL).events(clip.frames())
    assert classify(MODEL, clip) == (gesture, event.confidence)


def test_a_clip_that_fires_nothing_still_gets_an_answer():
    clip = Recording(SAMPLE, 0, 1)
    assert not list(Recognizer(MODEL).events(clip.frames()))
    assert classify(MODEL, clip)[0] == "none"
