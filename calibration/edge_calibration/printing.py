"""Scores and timings as text for a terminal."""

from collections.abc import Mapping, Sequence

from edge_calibration.data.clips import Clip
from edge_calibration.device.parity import Row
from edge_calibration.device.timing import Timing
from edge_calibration.metrics.clip_scores import ClipScore
from edge_calibration.metrics.event_scores import EventScore, disagreements, score_events
from edge_calibration.metrics.replay import Replay
from edge_calibration.metrics.thresholds import hours_needed
from edge_calibration.text_table import text_table
from edge_runtime.model.card import ModelCard


def clip_score_text(score: ClipScore) -> str:
    rows = []
    for label, answers in score.confusion.items():
        wrong = ", ".join(f"{answer} ({n})" for answer, n in answers.items() if answer != label)
        rows.append([label, wrong, str(sum(answers.values())), f"{score.recall[label]:.1%}"])
    return (
        text_table(["label", "mistaken for", "clips", "recall"], rows, text_columns=2)
        + f"\n\nAccuracy {score.accuracy:.1%}, mean recall {score.mean_recall:.1%}, "
        f"on {score.clips} clips."
    )


def event_score_text(score: EventScore) -> str:
    low, high = score.false_per_hour_interval
    rows = [[f"recall of {label}", f"{one:.1%}"] for label, one in score.recall_by_gesture.items()]
    rows += [
        [name, "-" if value is None else format(value, form)]
        for name, value, form in (
            ("recall", score.recall, ".1%"),
            ("precision", score.precision, ".1%"),
            ("F1", score.f1, ".3f"),
            ("Levenshtein accuracy", score.levenshtein_accuracy, ".1%"),
            ("median delay, s", score.median_delay_seconds, ".2f"),
            ("repeats", score.repeats, "d"),
            ("false events", score.false_events, "d"),
            ("false events an hour", score.false_per_hour, ".1f"),
        )
    ]
    rows.append(["its 95% interval", f"{low:.1f} to {high:.1f}"])
    return text_table([f"{score.gestures} gestures in {60 * score.hours:.1f} minutes", ""], rows)


def parity_text(rows: Sequence[Row]) -> str:
    header = "model", "ran on", "accuracy", "agreement", "largest error", "in a score", "kB", "ms"
    cells = [
        (
            row.name,
            row.engine,
            f"{row.accuracy:.1%}",
            f"{row.agreement:.1%}",
            f"{row.largest_error:.4f}",
            "-" if row.largest_score_error is None else f"{row.largest_score_error:.4f}",
            f"{row.bytes / 1000:.0f}" if row.bytes else "-",
            f"{row.latency_ms:.2f}",
        )
        for row in rows
    ]
    return text_table(header, cells, text_columns=2)


def timing_text(timing: Timing) -> str:
    rows = [
        [name, str(stage.calls), f"{stage.median_ms:.3f}", f"{stage.p99_ms:.3f}"]
        for name, stage in timing.stages.items()
    ]
    return (
        f"{text_table(['stage', 'calls', 'median ms', '99th percentile ms'], rows)}\n\n"
        f"{timing.frames} frames of {timing.size} at {timing.frames_per_second:.0f} a second, "
        f"capture included, in {timing.memory_mb:.0f} MB. {timing.engine} on {timing.cpu}."
    )


def unknown_labels_text(unknown: Mapping[str, Clip], card: ModelCard) -> str:
    named = _first_few([f"{label!r} ({clip})" for label, clip in unknown.items()])
    known = _first_few(list(card.thresholds))
    return f"The model has no label {', '.join(named)}. It has {', '.join(known)}."


def calibration_text(
    before: ModelCard, after: ModelCard, replays: Sequence[Replay], false_per_hour: float
) -> str:
    """Thresholds, misses and false events, before and after, and what is still wrong."""
    cards = before, after
    scores = [score_events(replays, card) for card in cards]
    rows = [
        [f"threshold of {label}", *(f"{card.thresholds[label]:.2f}" for card in cards)]
        for label in cards[0].thresholds
    ]
    rows += [
        [f"misses, of {scores[0].gestures}", *(str(score.misses) for score in scores)],
        ["false events", *(str(score.false_events) for score in scores)],
        ["false events an hour", *(f"{score.false_per_hour:.1f}" for score in scores)],
    ]
    notes = []
    if scores[1].false_per_hour > false_per_hour:
        notes.append(
            f"\nThe false events are still above {false_per_hour:g} an hour, since higher "
            "thresholds would miss real gestures. If the labels below are right, train again "
            "with these recordings."
        )
    if wrong := list(disagreements(replays, after)):
        notes += ["\nWatch these, and correct any label that is wrong:", *_first_few(wrong)]
    if (minutes := 60 * scores[1].hours) < (needed := 60 * hours_needed(false_per_hour)):
        notes.append(
            f"\n{minutes:.1f} minutes of recordings are too short to support {false_per_hour:g} "
            f"false events an hour, which takes {needed:.0f}. They show only that the rate is "
            f"below {scores[1].false_per_hour_interval[1]:.0f}, so no threshold was lowered."
        )
    return "\n".join([text_table(["", "before", "after"], rows), *notes])


def _first_few(items: list[str], most: int = 12) -> list[str]:
    return items if len(items) <= most else [*items[:most], f"and {len(items) - most} more"]
