"""`train`."""

import json
import re
from pathlib import Path
from typing import Any

import click

from edge_runtime.cli.main import PATH, mirror_option, option_group, require_extra
from edge_runtime.settings import PRESETS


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
    click.option("--steps", type=click.IntRange(2), help="Batches to learn.  [default: by size]"),
    click.option(
        "--test-share",
        type=click.FloatRange(0, 0.5),
        default=0.0,
        help="Hold back this share for a final score. For a paper, 0.2 gives its 60/20/20.",
    ),
    click.option("--by-clip", is_flag=True, help="Hold back clips, not whole people."),
    click.option("--as-published", is_flag=True, help="A paper's own schedule and width."),
    click.option(
        "--set",
        "changes",
        multiple=True,
        callback=_parse_changes,
        metavar="NAME=VALUE",
        help="Change one of the preset's settings.",
    ),
    click.option("--cache", type=PATH, help="Features go here.  [default: OUT/../feature-cache]"),
    click.option(
        "--cache-gb",
        type=click.FloatRange(0),
        default=10.0,
        show_default=True,
        help="The most features to keep afterwards, in gigabytes.",
    ),
    mirror_option,
)


@click.command()
@click.argument("data", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, help="A new folder for the run.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="edge", show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@click.option("--from-scratch", is_flag=True, help="Use no pretrained weights or rendered video.")
@click.option("--keep-bundled", is_flag=True, help="Add these gestures to the bundled five.")
@training_options
def train(
    data: tuple[Path, ...],
    out: Path,
    cache: Path | None,
    cache_gb: float,
    mirror: bool,
    **options: Any,
) -> None:
    """Train a model on one or more data sets. Repeat the command to resume it."""
    require_extra("train", "keras", "tqdm", "jinja2", "matplotlib")
    from edge_calibration.data.dataset import load_dataset
    from edge_calibration.run_folder import RunFolder
    from edge_train.cache import trim
    from edge_train.options import Options
    from edge_train.presets import make_task

    run = RunFolder(out)
    run.require_unused()
    cache = cache or out.resolve().parent / "feature-cache"
    name = ", ".join(map(str, data))
    clips, unlabelled = load_dataset(data, mirror)
    task = make_task(clips, cache, Options(name=name, **options))
    from edge_train.trainer import train_run

    results, advice = train_run(task, run, unlabelled)
    trim(cache, cache_gb)
    for result in results:
        click.echo(result)
    for line in advice:
        click.echo(f"- {line}")
    if skipped := unlabelled + task.plan.skipped:
        click.echo(f"Skipped: {len(skipped)}. The report names each clip, and says why.")
    form = " --format onnx --precision float32" if options["preset"] == "c3d" else ""
    click.echo(f"Report: {run.report_file}\nNext: edge-gesture export {out}{form}")
