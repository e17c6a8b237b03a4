"""The bundled model on real recordings, played as `run` plays them with its defaults.

python -m benchmarks.starter DATA [MODEL]
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.distortions import DISTORTIONS, Film, at_rate, with_mover
from edge_calibration.data.dataset import Clip, load_clips
from edge_calibration.metrics.event_scores import score_events
from edge_calibration.metrics.replay import replay
from edge_calibration.printing import event_score_text
from edge_runtime import Recognizer
from edge_runtime.model.file import BUNDLED_MODEL
from edge_runtime.sources import TimedFrames, read_recording
from edge_runtime.support.arrays import Image
from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions.gestures import GESTURES
from edge_train.synthetic.takes import choose, stream_take

EVERYDAY = ("clap", "jog", "walk", "sit_to_stand", "stand_to_sit", "lunge", "squat")


def said(recognizer: Recognizer, frames: Iterable[tuple[Image, float]]) -> list[str]:
    return [event.gesture for event in recognizer.events(frames)]


def exactly_right(recognizer: Recognizer, clips: Sequence[Clip]) -> int:
    return sum(said(recognizer, clip.frames()) == [clip.label] for clip in clips)


def idle_events(recognizer: Recognizer, data: Path) -> list[str]:
    files = sorted(data.glob("idle/*.mp4"))
    return [
        f"{file.stem} {name}" for file in files for name in said(recognizer, read_recording(file))
    ]


def joined(files: Sequence[Path]) -> TimedFrames:
    offset = seconds = 0.0
    for file in files:
        for frame, seconds in read_recording(file):
            yield np.asarray(cv2.resize(frame, (320, 240))), offset + seconds
        offset += seconds + 1 / 30


def robustness(recognizer: Recognizer, data: Path, clips: Sequence[Clip]) -> None:
    """How many events survive each distortion, and the recall beside a second mover."""
    movers = {
        name: [
            frame for frame, _ in at_rate(30)(list(read_recording(data / "idle" / f"{name}.mp4")))
        ]
        for name in ("talking_001", "fidgeting_002", "home_010")
    }
    same, right, events = dict.fromkeys(DISTORTIONS, 0), dict.fromkeys(movers, 0), 0
    for number, clip in enumerate(clips):
        frames: Film = list(clip.frames())
        plain = said(recognizer, frames)
        events += len(plain)
        for name, distort in DISTORTIONS.items() if plain else ():
            same[name] += len(plain) * (said(recognizer, distort(frames)) == plain)
        for name, mover in movers.items():
            # In the webcam clips the hand is on the left.
            on_left = "webcam" not in clip.path.name and bool(number % 2)
            crowded = with_mover(frames, mover[number % 30 :], on_left)
            right[name] += said(recognizer, crowded) == [clip.label]
    for name, count in same.items():
        print(f"{name}: {count} of {events} events unchanged ({count / events:.1%})")
    for name, count in right.items():
        print(f"beside {name}: {count} of {len(clips)} exactly right")


def rendered_streams(recognizer: Recognizer) -> str:
    replays = []
    for number in range(30):
        random = np.random.default_rng([99, number])
        take = stream_take([choose(GESTURES, random) for _ in range(4)], random)
        replays.append(replay(recognizer.model, film(take, Shot(), random), take.spans))
    return event_score_text(score_events(replays, recognizer.model.card))


def main(folder: str, model: str = str(BUNDLED_MODEL)) -> None:
    data, recognizer = Path(folder), Recognizer(model)
    swipes = load_clips(data / "swipes")
    for source in ("utd-mhad", "webcam"):
        clips = [clip for clip in swipes if source in str(clip.path)]
        print(f"swipes, {source}: {exactly_right(recognizer, clips)} of {len(clips)} exactly right")
    everyday = [clip for clip in load_clips(data / "utd-mhad") if clip.label in EVERYDAY]
    fired = sum(bool(said(recognizer, clip.frames())) for clip in everyday)
    print(f"everyday actions: {fired} of {len(everyday)} fire")
    print("idle, file by file:", idle_events(recognizer, data))
    print("idle, joined:", said(recognizer, joined(sorted(data.glob("idle/*.mp4")))))
    robustness(recognizer, data, swipes)
    print("Rendered streams", rendered_streams(recognizer), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
