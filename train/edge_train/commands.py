"""`train`."""

import json
import re
from typing import Any

import click

from edge_runtime.cli.options import PATH, mirror_option, option_group
from edge_runtime.settings import PRESETS
from edge_train import trainer


def _parse_changes(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for pair in pairs:
        if not (found := re.fullmatch(r"(flow\.)?(?!flow=)(\w+)=(.+)", pair)):
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE, like flow.order=1.")
        group = changes.setdefault("flow", {}) if found[1] else changes
        try:
            group[found[2]] = json.loads(found[3])
        except ValueError:
            group[found[2]] = found[3]
    return changes


training_options = option_group(
    click.option(
        "--steps",
        type=click.IntRange(trainer.FEWEST_STEPS),
        help="How many batches to learn from.  [default: it depends on the number of clips]",
    ),
    click.option(
        "--test-share",
        type=click.FloatRange(0, trainer.MOST_TEST_SHARE),
        default=0.0,
        help="Hold back this share for a final score. For a paper, 0.2 gives its 60/20/20.",
    ),
    click.option("--by-clip", is_flag=True, help="Hold back clips, not whole people."),
    click.option("--as-published", is_flag=True, help="Use the paper's own schedule and width."),
    click.option(
        "--set",
        "settings",
        multiple=True,
        callback=_parse_changes,
        metavar="NAME=VALUE",
        help="Change one of the preset's settings.",
    ),
    click.option("--cache", type=PATH, help="Features go here.  [default: OUT/../feature-cache]"),
    click.option(
        "--cache-gb",
        type=click.FloatRange(0),
        default=trainer.CACHE_GB,
        show_default=True,
        help="The most features to keep afterwards, in gigabytes.",
    ),
    mirror_option,
)


@click.command()
@click.argument("data", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, help="A new folder for the run.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="edge", show_default=True)
@click.option("--seed", type=click.IntRange(0, trainer.LARGEST_SEED), default=0, show_default=True)
@click.option("--from-scratch", is_flag=True, help="Use no pretrained weights or rendered video.")
@click.option("--keep-bundled", is_flag=True, help="Add these gestures to the bundled ones.")
@training_options
def train(**options: Any) -> None:
    """Train a model on one or more data sets. Repeat the command to resume it."""
    result = trainer.train(**options)
    for split, score in result.scores.items():
        click.echo(score.sentence(split))
    for line in result.advice:
        click.echo(f"- {line}")
    if count := len(result.skipped):
        clips = "1 clip was" if count == 1 else f"{count} clips were"
        click.echo(f"{clips} skipped. The report names each one, and says why.")
    flags = " --format onnx --precision float32" if options["preset"] == "c3d" else ""
    click.echo(f"The report is in {result.report}.")
    click.echo(f"To make the model file, run: edge-gesture export {result.run}{flags}")
