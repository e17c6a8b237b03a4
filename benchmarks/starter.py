"""A model on real people whom it has never seen, played as `run` plays them.

python -m benchmarks.starter DATA [MODEL]
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.distortions import DISTORTIONS, Film, at_rate, with_mover
from edge_calibration.data.clips import Clip
from edge_calibration.data.dataset import load_clips
from edge_calibration.metrics.event_scores import match, score_events
from edge_calibration.metrics.replay import Replay, replay
from edge_calibration.text_table import text_table
from edge_runtime import Recognizer
from edge_runtime.model.card import NONE, ModelCard
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.sources import read_recording
from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions.gestures import GESTURES
from edge_train.synthetic.recipes import COMMANDS
from edge_train.synthetic.takes import choose, stream_take

THRESHOLDS = 0.4, 0.5, 0.6, 0.7, 0.8, 0.9

Played = list[tuple[Clip, Replay]]


def groups_of(data: Path) -> dict[str, list[Clip]]:
    groups = defaultdict(list)
    with (data / "strangers/clips.csv").open() as table:
        for row in csv.DictReader(table):
            groups[row["kind"]].append(Clip(data / "strangers" / row["path"], row["label"]))
    groups["utd-mhad"] = [one for one in load_clips(data / "swipes") if "utd-mhad" in str(one.path)]
    for name in ("talk", "idle", "signing"):
        groups[name] = [Clip(path, NONE) for path in sorted((data / name).rglob("*.mp4"))]
    return {**groups, "pointing": load_clips(data / "pointing")}


def figure(played: Played, card: ModelCard) -> str:
    """Clips with exactly the right event, events in clips with no command, or hits and others."""
    clip, first = played[0]
    if clip.spans:
        events = first.events(card)
        hits = len(match(clip.spans, events).hits)
        return f"{hits} and {len(events) - hits} others"
    heard = [(one.label, [event.gesture for event in its.events(card)]) for one, its in played]
    if clip.label == NONE:
        return str(sum(len(events) for _, events in heard))
    return str(sum(events == [label] for label, events in heard))


def by_threshold(model: Model, groups: Mapping[str, Sequence[Clip]]) -> str:
    card, rows = model.card, []
    cards = [replace(card, thresholds=dict.fromkeys(card.thresholds, one)) for one in THRESHOLDS]
    for name, clips in groups.items():
        played = [(clip, replay(model, clip.frames(), ())) for clip in clips]
        minutes = sum(one.seconds for _, one in played) / 60
        size = f"events in {minutes:.0f} min" if clips[0].label == NONE else f"of {len(clips)}"
        rows.append([f"{name}, {size}", *(figure(played, one) for one in (card, *cards))])
    return text_table(["", "default", *map(str, THRESHOLDS)], rows)


def steadiness(model: Model, data: Path, clips: Sequence[Clip]) -> str:
    """How many clips keep their events under each distortion, and beside a second mover."""
    recognizer, same = Recognizer(model), dict.fromkeys([*DISTORTIONS, "beside a mover"], 0)
    mover = [frame for frame, _ in at_rate(30)(list(read_recording(data / "idle/home_010.mp4")))]

    def said(frames: Film) -> list[str]:
        return [event.gesture for event in recognizer.events(frames)]

    for number, clip in enumerate(clips):
        frames = list(clip.frames())
        plain = said(frames)
        for name, distort in DISTORTIONS.items():
            twins = COMMANDS.mirrored_labels() if name == "mirrored" else {}
            same[name] += [twins.get(one, one) for one in said(distort(frames))] == plain
        same["beside a mover"] += said(with_mover(frames, mover, bool(number % 2))) == plain
    rows = [[name, str(count)] for name, count in same.items()]
    return text_table([f"same events, of {len(clips)} clips", ""], rows)


def rendered_delay(model: Model) -> str:
    replays = []
    for number in range(30):
        random = np.random.default_rng([99, number])
        take = stream_take([choose(GESTURES, random) for _ in range(4)], random)
        replays.append(replay(model, film(take, Shot(), random), take.spans))
    score = score_events(replays, model.card)
    return (
        f"Rendered videos: {score.misses} of {score.gestures} missed, {score.false_events} false "
        f"events, and a median delay of {score.median_delay_seconds:.2f} s."
    )


def main(folder: str, path: str = str(BUNDLED_MODEL)) -> None:
    data, model = Path(folder), Model.open(path)
    groups = groups_of(data)
    print(by_threshold(model, groups), flush=True)
    print(steadiness(model, data, groups["desk"] + groups["room"]), flush=True)
    print(rendered_delay(model))


if __name__ == "__main__":
    main(*sys.argv[1:])
