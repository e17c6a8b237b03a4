import numpy as np
import pytest

from benchmarks.rendered_controls import filmed_scene
from edge_runtime import Recognizer
from edge_train.synthetic.motions.gestures import EXEMPLARS
from edge_train.synthetic.takes import stream_take
from tests.helpers import ROOT, moving_square

SECOND_MODEL = ROOT / "tests/format_2/starter.int8.tflite"


@pytest.mark.parametrize("gesture", ["swipe_left", "swipe_right", "swipe_up", "swipe_down"])
def test_an_event_has_the_place_and_the_stroke_without_the_lift_or_the_drop(gesture):
    misplaced, strokes = [], []
    for seed in (1, 5, 6):
        take = stream_take([EXEMPLARS[gesture]], np.random.default_rng(seed), False, distractors=0)
        scene = filmed_scene(take, take.spans[0].start, take.spans[0].end)
        first, last = (scene.hand[round(15 * at)] @ (1, 1j) for at in (scene.start, scene.end))
        event = next(Recognizer(SECOND_MODEL).events(scene.frames))
        assert event.gesture == gesture
        misplaced.append(abs(complex(event.x, event.y) - last))
        strokes.append(complex(event.dx, event.dy) / (last - first))
    # A hand that has swiped down is placed nearer to its elbow.
    assert np.median(misplaced) < (0.25 if gesture == "swipe_down" else 0.12)
    assert np.median(np.real(strokes)) == pytest.approx(1, abs=0.35)
    assert np.median(np.abs(np.imag(strokes))) < 0.35


def test_a_gesture_soon_after_lost_frames_fires_although_something_moved_then(sample):
    """A small thing crosses a corner as the camera comes back, and the hand then swipes."""
    frames = [(frame.copy(), at) for frame, at in sample[:55]]
    for (frame, _), (thing, _) in zip(frames, moving_square(6), strict=False):
        frame[:120, :160] = thing
    for frame, _ in frames[6:]:
        frame[:120, :160] = frames[5][0][:120, :160]
    events = Recognizer(SECOND_MODEL, live=True).events(frames)
    assert [event.gesture for event in events] == ["swipe_left"]
