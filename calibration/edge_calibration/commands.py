"""`record`, `eval`, `calibrate`, `parity` and `bench`."""

import getpass
import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from edge_runtime.cli import main as cli
from edge_runtime.config import load_config
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import write_whole


def _name(_: click.Context, __: click.Parameter, name: str) -> str:
    if not name.strip() or not name.isprintable() or len(name.encode()) > 60:
        raise click.BadParameter("give a name of 1 to 60 bytes, on one line.")
    return name.strip()


@click.command()
@click.argument("data", type=cli.PATH)
@click.option("--gesture", required=True, callback=_name, help="Its name, or none.")
@click.option("--takes", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option("--person", default=getpass.getuser, callback=_name, help="[default: your login]")
@click.option(
    "--none-seconds",
    type=click.FloatRange(0, 86_400),
    default=60.0,
    show_default=True,
    help="Ordinary activity to record, once for each person.",
)
@cli.source_options
def record(
    data: Path,
    gesture: str,
    takes: int,
    person: str,
    none_seconds: float,
    config: Path | None,
    **flags: Any,
) -> None:
    """Add takes of a gesture to a data set."""
    from edge_calibration.record.dataset_writer import DatasetWriter
    from edge_calibration.record.recorder import Recorder
    from edge_calibration.record.take_finder import warm_up
    from edge_runtime.model.card import NONE

    source, dataset = cli.source_of(load_config(config, flags)), DatasetWriter(data, person)
    warm_up()
    with closing(source.frames()) as frames:
        recorder = Recorder(frames, source.live, dataset)
        if gesture.casefold() == NONE:
            saved = recorder.record_none(none_seconds)
        else:
            saved = recorder.record_gesture(gesture, takes)
            if saved and source.live and none_seconds and not dataset.has(NONE):
                recorder.record_none(none_seconds)
    if not saved:
        raise GestureError(f"{source}: it showed no take to save. Check it with `doctor`.")
    click.echo(f"Added {saved} clips of {gesture} to {data}.")


@click.command("eval")
@click.argument("data", type=cli.PATH)
@cli.model_option
@click.option(
    "--split",
    type=click.Choice(["train", "val", "test", "all"]),
    help="The clips to score.  [default: test if there are any, else all]",
)
@click.option("--events", is_flag=True, help="Play each clip as `run` would, and score the events.")
@click.option("--plot", type=cli.PATH, help="Draw misses against false events in this SVG file.")
@cli.mirror_option
@cli.json_option
def evaluate(
    data: Path,
    model: Path | None,
    split: str | None,
    events: bool,
    plot: Path | None,
    mirror: bool,
    as_json: bool,
) -> None:
    """Score a model: by accuracy on clips, and by events on labelled streams."""
    from edge_calibration import printing
    from edge_calibration.data.dataset import load_dataset
    from edge_calibration.data.splits import with_drawn_test
    from edge_calibration.metrics.evaluation import (
        choose_split,
        drawn_division,
        evaluate_clips,
        unknown_labels,
    )
    from edge_calibration.metrics.event_scores import score_events, threshold_sweep
    from edge_calibration.metrics.replay import replay_clips
    from edge_calibration.metrics.trade_off_plot import trade_off_svg
    from edge_runtime.model.card import NONE

    if plot and plot.suffix.lower() != ".svg":
        raise click.BadParameter("the plot is an SVG. End its name in .svg.", param_hint="--plot")
    opened = cli.open_model(model)
    clips, unlabelled = load_dataset(data, mirror, opened.card.labels)
    divided = with_drawn_test(clips, opened.card.test_clips)
    division = drawn_division(divided) if divided != clips else None
    with error_context(data):
        split, clips = choose_split(divided, split)
    if events or plot or any(clip.spans is not None for clip in clips):
        unknown = unknown_labels(clips, (NONE, *opened.card.labels))
        replays, skipped = replay_clips(opened, clips)
        fired = score_events(replays, opened.card)
        fields, text = asdict(fired), printing.event_score_text(fired)
        if plot:
            write_whole(plot, trade_off_svg(threshold_sweep(replays, opened.card)).encode())
    else:
        unknown = unknown_labels(clips, opened.card.labels)
        score, skipped = evaluate_clips(opened, clips)
        fields, text = asdict(score), printing.clip_score_text(score)
    skipped = unlabelled + skipped
    if unknown:
        warning = f"{printing.unknown_labels_text(unknown, opened.card)} Those count as wrong."
        click.echo(warning, err=True)
    text += f"\nSplit: {split}{f' ({division})' if division else ''}. Skipped: {len(skipped)}."
    fields = {"split": split, "drawn": division, **fields}
    fields |= {"skipped": skipped, "unknown_labels": list(unknown)}
    click.echo(json.dumps(fields) if as_json else text)


@click.command()
@click.argument("data", type=cli.PATH)
@cli.model_option
@click.option("--out", type=cli.PATH, required=True, help="The new model file.")
@click.option(
    "--false-per-hour",
    type=click.FloatRange(0.001, 3600),
    default=1.0,
    show_default=True,
    help="The false events to allow.",
)
@cli.mirror_option
def calibrate(
    data: Path, model: Path | None, out: Path, false_per_hour: float, mirror: bool
) -> None:
    """Set a model's thresholds from recordings made in its room."""
    from edge_calibration.data.dataset import load_dataset
    from edge_calibration.data.splits import with_drawn_test
    from edge_calibration.metrics.evaluation import unknown_labels
    from edge_calibration.metrics.replay import replay_clips
    from edge_calibration.metrics.thresholds import calibrated, own_recordings
    from edge_calibration.printing import calibration_text, unknown_labels_text
    from edge_runtime.model.card import NONE
    from edge_runtime.model.file import with_card

    if out.exists():
        raise GestureError(f"{out}: it exists already. Choose a new name for --out.")
    opened = cli.open_model(model)
    clips, unlabelled = load_dataset(data, mirror, opened.card.labels)
    with error_context(data):
        clips = own_recordings(with_drawn_test(clips, opened.card.test_clips))
    if unknown := unknown_labels(clips, (NONE, *opened.card.labels)):
        raise GestureError(
            f"{unknown_labels_text(unknown, opened.card)} Use one of those, or none for a motion "
            "that should not fire."
        )
    replays, unreadable = replay_clips(opened, clips)
    card = calibrated(opened.card, replays, false_per_hour)
    write_whole(out, with_card(opened.network, card))
    click.echo(calibration_text(opened.card, card, replays, false_per_hour))
    click.echo(f"Skipped: {len(unlabelled + unreadable)}. Wrote {out}.")


@click.command()
@click.argument("run", type=cli.PATH)
@cli.json_option
def parity(run: Path, as_json: bool) -> None:
    """Compare a run's exports with the model that was trained.

    Fails if an int8 file is off by over 0.15 in a gesture's score or 0.3 in any probability, or if
    it changes what clearly fires, or a clear answer, in over 1% of the clips. A float32 file may
    be off by 0.02.
    """
    from edge_calibration.device.parity import check_run
    from edge_calibration.printing import parity_text
    from edge_calibration.run_folder import RunFolder

    checked_on, rows = check_run(RunFolder(run))
    fields = {"checked_on": checked_on, "models": [asdict(row) for row in rows]}
    click.echo(json.dumps(fields) if as_json else f"On {checked_on}:\n\n{parity_text(rows)}")
    if failures := [f"{run / row.name}: {row.failure}." for row in rows if row.failure]:
        raise GestureError(" ".join([*failures, "Export it again, or use float32."]))


@click.command()
@cli.source_options
@cli.model_option
@cli.engine_option
@click.option("--seconds", type=click.FloatRange(1, 3600), default=20.0, show_default=True)
@cli.json_option
def bench(config: Path | None, seconds: float, as_json: bool, **flags: Any) -> None:
    """Time each stage on this device: on a bundled video, unless given a camera or a source."""
    from edge_calibration.device.timing import time_stages
    from edge_calibration.printing import timing_text
    from edge_runtime.model.file import BUNDLED_STREAM

    settings = load_config(config, flags)
    if settings.camera is None and not settings.source:
        settings = load_config(config, flags | {"source": str(BUNDLED_STREAM)})
    with closing(cli.source_of(settings).frames()) as frames:
        timing = time_stages(cli.open_model(settings.model, settings.engine), frames, seconds)
    click.echo(json.dumps(asdict(timing)) if as_json else timing_text(timing))
