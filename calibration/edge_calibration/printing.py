"""The commands' results as text for a terminal."""

from edge_calibration.device.parity import Parity
from edge_calibration.device.timing import Timing
from edge_calibration.metrics.calibration import Calibration
from edge_calibration.metrics.clip_scores import ClipScore
from edge_calibration.metrics.evaluation import Evaluation
from edge_calibration.metrics.event_scores import EventScore
from edge_calibration.metrics.take_scores import TakeScore, more_takes_advice
from edge_calibration.metrics.thresholds import hours_needed
from edge_calibration.teaching.result import TeachResult
from edge_calibration.text_table import first_few, text_table


def evaluation_text(result: Evaluation) -> str:
    score = result.score
    table = clip_score_text(score) if isinstance(score, ClipScore) else event_score_text(score)
    clips = "all the recordings" if result.split == "all" else f"the {result.split} split"
    drawn = f" ({result.drawn})" if result.drawn else ""
    scored = f"Scored {clips}{drawn}, and skipped {len(result.skipped)}."
    return "\n".join([table, *_unseen_notes(result.seen_clips, result.unseen_takes), scored])


def teaching_text(result: TeachResult) -> str:
    rows = [[name, str(one.takes), str(one.right)] for name, one in result.gestures.items()]
    lines = [
        text_table(["gesture", "takes", "right when held out"], rows),
        f"\nWhile they were held out, {result}. That is for {result.audience}.",
    ]
    if result.none_minutes:
        lines.append(
            f"False events in {result.none_minutes:.1f} minutes of ordinary activity: "
            f"{result.false_events}."
        )
    lines += first_few(
        [f"{one} fired {' and '.join(one.fired) or 'nothing'}." for one in result.missed]
    )
    return "\n".join([*lines, *(f"- {line}" for line in result.advice)])


def _unseen_notes(seen_clips: int, takes: TakeScore | None) -> list[str]:
    notes = []
    if seen_clips:
        notes.append(
            f"The model has seen {seen_clips} of these clips, since it learnt from them, so the "
            "figures above are too good. Record fresh takes for a score that can be trusted."
        )
    if takes:
        which = "Of those that it has not seen, and played" if seen_clips else "Played"
        notes += [f"{which} as `run` would, {takes}.", *first_few(list(more_takes_advice(takes)))]
    return notes


def clip_score_text(score: ClipScore) -> str:
    rows, (low, high) = [], score.accuracy_interval
    for label, answers in score.confusion.items():
        wrong = ", ".join(f"{answer} ({n})" for answer, n in answers.items() if answer != label)
        rows.append([label, wrong, str(sum(answers.values())), f"{score.recall[label]:.1%}"])
    return (
        text_table(["label", "mistaken for", "clips", "recall"], rows, text_columns=2)
        + f"\n\nOn {score.clips} clips, the accuracy is {score.accuracy:.1%} "
        f"and the mean recall is {score.mean_recall:.1%}. "
        f"The accuracy has a 95% interval of {low:.0%} to {high:.0%}."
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


def parity_text(result: Parity) -> str:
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
        for row in result.models
    ]
    return f"On {result.checked_on}:\n\n{text_table(header, cells, text_columns=2)}"


def timing_text(timing: Timing) -> str:
    rows = [
        [name, str(stage.calls), f"{stage.median_ms:.3f}", f"{stage.p99_ms:.3f}"]
        for name, stage in timing.stages.items()
    ]
    return (
        f"{text_table(['stage', 'calls', 'median ms', '99th percentile ms'], rows)}\n\n"
        f"Processed {timing.frames} frames of {timing.size} at {timing.frames_per_second:.0f} a "
        f"second, including capture, and used {timing.memory_mb:.0f} MB of memory. "
        f"The network ran in {timing.engine} on {timing.cpu}."
    )


def calibration_text(result: Calibration, false_per_hour: float) -> str:
    """Thresholds, misses and false events, before and after, and what is still wrong."""
    after, scores = result.score, (result.score_before, result.score)
    rows = [
        [f"threshold of {label}", f"{old:.2f}", f"{result.thresholds[label]:.2f}"]
        for label, old in result.thresholds_before.items()
    ]
    rows += [
        [f"misses, of {after.gestures}", *(str(score.misses) for score in scores)],
        ["false events", *(str(score.false_events) for score in scores)],
        ["false events an hour", *(f"{score.false_per_hour:.1f}" for score in scores)],
    ]
    notes = [
        "\nThe thresholds were set on these same recordings, which flatters the last column.",
        *_unseen_notes(result.seen_clips, result.unseen_takes),
    ]
    if after.false_per_hour > false_per_hour:
        notes.append(
            f"\nThe false events are still above {false_per_hour:g} an hour, since higher "
            "thresholds would miss real gestures. If the labels below are right, train again "
            "with these recordings."
        )
    if result.mistakes:
        notes += ["\nWatch these, and correct any wrong label:", *first_few(result.mistakes)]
    if after.hours < (needed := hours_needed(false_per_hour)):
        notes.append(
            f"\nNo threshold was lowered. The recordings last {60 * after.hours:.1f} minutes, "
            f"which is too short to confirm a rate of {false_per_hour:g} an hour. That takes "
            f"{60 * needed:.0f} minutes. These show only that there are fewer than "
            f"{after.false_per_hour_interval[1]:.0f} false events an hour."
        )
    return "\n".join([text_table(["", "before", "after"], rows), *notes])
