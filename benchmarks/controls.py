"""The poses, the circles, the dial and the slider, on real and on rendered people.

python -m benchmarks.controls DATA [MODEL [PART...]]

The part `tracker` needs MediaPipe's environment, which `make results` sets up.
"""

import csv
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.rendered_controls import Scene, dial_scene, slider_scene
from benchmarks.starter import figure, groups_of
from edge_calibration.metrics.replay import replay
from edge_runtime import Control, Event, Recognizer, Report
from edge_runtime.features import FrameFeatures, extract_features
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.recognition.controls.tracker import HandTracker
from edge_runtime.recognition.reports import CONTROLS
from edge_runtime.sources import read_recording
from edge_runtime.support.arrays import Doubles, TimedFrame
from edge_train.synthetic.film import Shot

HERE = Path(__file__).parent
MEDIAPIPE = HERE.parent / ".venv-mediapipe/bin/python", HERE / "mediapipe_landmarks.py"
FIVE_GESTURES_MODEL = HERE.parent / "tests/format_2/starter.int8.tflite"
DESK_HAND_PIXELS = 24
TOUR = (0.15, 0), (-0.3, 0), (0.15, -0.12), (0, 0.2), (0, -0.08)
"""Right, left, up, down, and back to the start."""


def names(reports: Iterable[Report]) -> list[str]:
    """Each event's gesture, and each control that starts."""
    return [
        one.gesture if isinstance(one, Event) else one.control
        for one in reports
        if isinstance(one, Event) or (isinstance(one, Control) and one.phase == "start")
    ]


def last_values(reports: Iterable[Report], control: str) -> list[float | tuple[float, float]]:
    controls = (one for one in reports if isinstance(one, Control))
    return [one.value for one in controls if (one.control, one.phase) == (control, "end")]


def heard(recognizer: Recognizer, clips: Iterable[Path]) -> list[list[str]]:
    return [names(recognizer.events(read_recording(clip))) for clip in clips]


def tally(clips: list[list[str]]) -> str:
    counts = Counter(name for clip in clips for name in clip)
    return f"{counts.total()} {dict(counts)}"


def all_on(model: Model) -> Recognizer[Report]:
    return Recognizer(model, gestures=model.card.thresholds, controls=CONTROLS)


def rooms(count: int) -> Iterator[tuple[str, list[Shot]]]:
    """Bare studios, and rooms with any light, camera and other movers, each from 1 to 3 m."""
    for name, plain in (("a studio", True), ("any room", False)):
        yield name, [Shot(144, 15, metres, plain) for metres in np.geomspace(1, 3, count)]


def poses(model: Model, data: Path) -> Iterator[str]:
    recognizer = Recognizer(model, gestures=model.card.thresholds)
    for metres in (1, 4):
        for folder, pose in (("stop", "palm"), ("yes", "thumbs_up")):
            clips = heard(recognizer, data.glob(f"three-distances/{folder}/*_{metres}m.mp4"))
            yield (
                f"{pose} at {metres} m: {clips.count([pose])} of {len(clips)} clips give just "
                f"that. Events: {tally(clips)}"
            )


def circles(model: Model, data: Path) -> Iterator[str]:
    recognizer = Recognizer(model, gestures=model.card.thresholds)
    for way, folder in (("clockwise", "clockwise"), ("anticlockwise", "counterclockwise")):
        clips = heard(recognizer, data.glob(f"utd-mhad/circle_{folder}/*.mp4"))
        yield (
            f"circle_{way}: {clips.count([f'circle_{way}'])} of {len(clips)} clips give just "
            f"that. Events: {tally(clips)}"
        )
    clips = heard(recognizer, data.glob("utd-mhad/swipe_*/*.mp4"))
    wrong = sum(any(name.startswith("circle") for name in clip) for clip in clips)
    yield f"Swipes that give a circle: {wrong} of {len(clips)}"
    clips = heard(Recognizer(model, controls=CONTROLS), data.glob("utd-mhad/circle_*/*.mp4"))
    yield f"Those {len(clips)} single circles, with both controls on instead: {tally(clips)}"


def false_starts(model: Model, data: Path) -> Iterator[str]:
    recognizer, groups = all_on(model), groups_of(data)
    for name in ("talk", "idle", "everyday"):
        clips = heard(recognizer, (clip.path for clip in groups[name]))
        yield f"Events and starts in {name}, with everything on: {tally(clips)}"


def wake(model: Model, data: Path) -> Iterator[str]:
    """The words follow each other, so that a palm in one can let the next one fire.

    Each word's first and last frames are held, or the cuts would count as lost frames.
    """

    def joined() -> Iterator[TimedFrame]:
        offset, held = 0.0, np.arange(1, 8) / 15
        for clip in sorted(data.glob("signing/*/*.mp4")):
            frames = list(read_recording(clip))
            (first, _), (last, length) = frames[0], frames[-1]
            yield from ((first, offset + 2 * seconds) for seconds in held)
            yield from ((frame, offset + 1 + seconds) for frame, seconds in frames)
            yield from ((last, offset + 1 + length + seconds) for seconds in held)
            offset += 1 + length + held[-1]

    events = names(Recognizer(model, wake="palm").events(joined()))
    yield f"Events in signing, with palm as the wake gesture: {tally([events])}"


def tracked(features: FrameFeatures, times: Doubles, start: Doubles) -> Doubles:
    """(times, 2): the slider's tracker, begun at `start`, in shares of the picture."""
    scale = features.flows.shape[2], features.flows.shape[1]
    first, *windows = (features.window(seconds - 1, seconds) for seconds in times)
    tracker = HandTracker(first, complex(*(start * scale)), DESK_HAND_PIXELS)
    places = [tracker.place]
    for window in windows:
        tracker.follow(window)
        places.append(tracker.place)
    return np.array([(place.real / scale[0], place.imag / scale[1]) for place in places])


def correlations(stretches: list[tuple[Doubles, Doubles]]) -> str:
    """Of x and of y: the median stretch's, and that of all of them, each about its own mean."""

    def by_axis(first: Doubles, second: Doubles) -> Doubles:
        return np.diag(np.corrcoef(first.T, second.T), 2)

    each = np.median([by_axis(*pair) for pair in stretches], axis=0)
    pooled = by_axis(
        *(np.vstack([one - one.mean(0) for one in side]) for side in zip(*stretches, strict=True))
    )
    return f"{each.round(3)} in the median stretch, {pooled.round(3)} over all"


def tracker(model: Model, data: Path) -> Iterator[str]:
    """It starts on MediaPipe's palm. A wrist that is out of the picture is not compared."""
    video = data / "pointing/desk.mp4"
    printed = subprocess.run([*MEDIAPIPE, video], capture_output=True, text=True, check=True)
    marks = np.loadtxt(printed.stdout.splitlines())
    features, _ = extract_features(read_recording(video), model.card.require_live())
    ours, theirs = [], []
    for row in csv.DictReader(video.with_suffix(".csv").read_text().splitlines()):
        if row["label"].startswith("point"):
            first, last = features.times.searchsorted((float(row["start"]), float(row["end"])))
            times = features.times[first:last]
            nearest = marks[np.abs(marks[:, :1] - times).argmin(axis=0)]
            wrist, knuckle = nearest[:, 1:3], nearest[:, 3:5]
            seen = (np.abs(nearest[:, 0] - times) < 0.02) & (wrist[:, 1] < 1)
            ours.append((tracked(features, times, (wrist[0] + knuckle[0]) / 2)[seen], wrist[seen]))
            theirs.append((knuckle[seen], wrist[seen]))
    yield f"The tracker against MediaPipe's wrist, x and y: {correlations(ours)}"
    yield f"MediaPipe's own middle knuckle against its wrist: {correlations(theirs)}"


def lag_and_drift(scene: Scene, reports: list[Control]) -> tuple[float, float]:
    """The delay in seconds that best fits the values, and the last one's error in pictures."""
    times = np.array([seconds for _, seconds in scene.frames])
    truth = scene.hand - scene.hand[times.searchsorted(reports[0].time)]
    during = times[(times > scene.start) & (times < scene.end)]
    latest = np.searchsorted([one.time for one in reports], during, side="right") - 1
    values = np.array([one.value for one in reports])[latest]

    def misfit(lag: float) -> float:
        then = np.column_stack([np.interp(during - lag, times, axis) for axis in truth.T])
        return float((values - then).var(axis=0).sum())

    error = reports[-1].value - truth[times.searchsorted(scene.end)]
    return min(np.arange(-0.1, 0.5, 0.01).tolist(), key=misfit), float(np.hypot(*error))


def real_palms(model: Model, data: Path) -> Iterator[str]:
    """These people show a palm and lower it, so a slider should end near where it started."""
    recognizer = Recognizer(model, controls=["slider"])
    for metres in (1, 4):
        clips = sorted(data.glob(f"three-distances/stop/*_{metres}m.mp4"))
        reports = [one for clip in clips for one in recognizer.events(read_recording(clip))]
        near = sum(np.linalg.norm(value) < 0.05 for value in last_values(reports, "slider"))
        yield (
            f"Real palms at {metres} m: {len(clips)} clips give {tally([names(reports)])}, and "
            f"{near} sliders end within 5% of the picture of their start."
        )


def slider(model: Model, _: Path) -> Iterator[str]:
    recognizer = Recognizer(model, controls=["slider"])
    for name, shots in rooms(16):
        results, started = [], 0
        for seed, shot in enumerate(shots):
            scene = slider_scene(TOUR, seed, shot)
            reports = [one for one in recognizer.events(scene.frames) if isinstance(one, Control)]
            if reports and reports[0].time < scene.start + 0.3:
                started += 1
                if scene.end < reports[-1].time < scene.end + 2 and names(reports) == ["slider"]:
                    results.append(lag_and_drift(scene, reports))
        lag, drift = np.median(results, axis=0)
        yield (
            f"Sliders in {name}: {started} of {len(shots)} start, and {len(results)} last until "
            f"the drop. The median lag is {lag:.2f} s, and the drift {drift:.1%} of the picture."
        )


def dial(model: Model, _: Path) -> Iterator[str]:
    """With everything on, since a circle or a palm could get in the dial's way."""
    recognizer = all_on(model)
    for name, shots in rooms(16):
        for rate in (0.5, 1, 2):
            errors, others = [], []
            for seed, shot in enumerate(shots):
                turns = 5 if seed % 4 < 2 else -5
                reports = list(recognizer.events(dial_scene([turns], rate, seed, shot).frames))
                errors.append(abs(float(np.sum(last_values(reports, "dial"))) - turns))
                others.append([one for one in names(reports) if one != "dial"])
            yield (
                f"Five turns at {rate} a second in {name}: {sum(one <= 0.25 for one in errors)} "
                f"of {len(shots)} are within a quarter. The median error is "
                f"{np.median(errors):.2f} turns. Other reports: {tally(others)}"
            )


def cost(model: Model, _: Path) -> Iterator[str]:
    """Runs with and without the control alternate, and each frame counts at its quickest."""

    def milliseconds(scene: Scene, controls: list[str]) -> list[float]:
        """For each frame, from when a control would be held."""
        recognizer, spent = Recognizer(model, controls=controls), []
        for frame, seconds in scene.frames:
            before = time.process_time()
            recognizer.push(frame, seconds)
            if scene.start + 2.5 < seconds < scene.end:
                spent.append(1000 * (time.process_time() - before))
                if controls and not recognizer.held_control:
                    raise SystemExit(f"The {controls[0]} was not held, so it cannot be timed.")
        return spent

    shot = Shot(480, 15, 1.3, plain=True)
    scenes = {"dial": dial_scene([10], shot=shot), "slider": slider_scene(2 * TOUR, 0, shot, 0)}
    for name, scene in scenes.items():
        runs = [[milliseconds(scene, controls) for controls in ([name], [])] for _ in range(8)]
        held, active = np.min(runs, axis=0).mean(axis=1)
        yield (
            f"CPU a frame: {held:.2f} ms with the {name} held, {held / active:.2f} times the "
            f"{active:.2f} ms of the same motion without controls"
        )


def default_five(model: Model, data: Path) -> Iterator[str]:
    """Clips with exactly the right event, or false events, against the model that knew no more."""
    models = model, Model.open(FIVE_GESTURES_MODEL)
    for name, clips in groups_of(data).items():
        now, before = (
            figure([(clip, replay(one, clip.frames(), ())) for clip in clips], one.card)
            for one in models
        )
        yield f"The default five in {name}, {len(clips)} clips: {now}, against {before} in 0.2.0"


PARTS: list[Callable[[Model, Path], Iterator[str]]]
PARTS = [poses, circles, false_starts, wake, tracker, real_palms, slider, dial, cost, default_five]


def main(folder: str, path: str = str(BUNDLED_MODEL), *chosen: str) -> None:
    model = Model.open(path)
    for part in PARTS:
        if part.__name__ in chosen or not chosen:
            for line in part(model, Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
