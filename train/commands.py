"""`train`."""

import json
from pathlib import Path
from typing import Any

import click

from edge_runtime.cli import PATH, mirror_option, require_extra
from edge_runtime.settings import PRESETS


def _parse_changes(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    changes: dict[str, Any] = {"flow": {}}
    for pair in pairs:
        name, _equals, text = pair.partition("=")
        group = changes["flow"] if name.startswith("flow.") else changes
        try:
            group[name.removeprefix("flow.")] = json.loads(text)
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not NAME=NUMBER, like flow.order=1.") from None
    return changes


@click.command()
@click.argument("data", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, help="A new folder for the run.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="edge", show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@click.option("--steps", type=click.IntRange(2), help="Batches to learn from.  [default: by size]")
@click.option(
    "--test-share",
    type=click.FloatRange(0, 0.5),
    default=0.0,
    help="Hold back this share of the clips for a final score.",
)
@click.option("--from-scratch", is_flag=True, help="Use no pretrained weights or rendered video.")
@click.option("--keep-bundled", is_flag=True, help="Add these gestures to the bundled five.")
@click.option("--by-clip", is_flag=True, help="Hold back clips, not whole people.")
@click.option(
    "--set",
    "changes",
    multiple=True,
    callback=_parse_changes,
    metavar="NAME=NUMBER",
    help="Change one of the preset's settings.",
)
@click.option("--cache", type=PATH, help="Where to keep features.  [default: OUT/../feature-cache]")
@mirror_option
def train(
    data: tuple[Path, ...], out: Path, cache: Path | None, mirror: bool, **options: Any
) -> None:
    """Train a model on one or more data sets. Repeat the command to resume it."""
    require_extra("train", "keras", "tqdm", "jinja2", "matplotlib")
    from calibration.dataset import load_clips
    from calibration.run_folder import RunFolder
    from train.backend import start_keras
    from train.plan import PRETRAINED, Options, make_plan

    run = RunFolder(out)
    run.require_unused()
    cache = cache or out.resolve().parent / "feature-cache"
    plan = make_plan(
        load_clips(data, mirror), cache, Options(name=", ".join(map(str, data)), **options)
    )
    device = start_keras()
    from train.negatives import with_negatives
    from train.trainer import train_run

    if plan.start == PRETRAINED:
        plan = with_negatives(plan, cache)
    results, advice = train_run(plan, run, device)
    for result in results:
        line = "accuracy {accuracy:.1%} on {clips} clips, for {audience}".format(**result.summary())
        click.echo(f"{result.split.capitalize()} {line}.")
    for line in advice:
        click.echo(f"- {line}")
    if plan.skipped:
        click.echo(f"Skipped {len(plan.skipped)} unreadable clips, which the report lists.")
    click.echo(f"Report: {run.report_file}\nNext: edge-gesture export {out}")
