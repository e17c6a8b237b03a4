"""`ablate`."""

from pathlib import Path
from typing import Any

import click

from edge_runtime.cli import PATH, require_extra
from export.ablation.studies import STUDIES
from train.commands import training_options


@click.command()
@click.argument("data", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, help="A folder for the trials, table and plot.")
@click.option("--preset", type=click.Choice(list(STUDIES)), default="paper", show_default=True)
@click.option("--seeds", type=click.IntRange(1, 100), default=3, show_default=True)
@click.option("--only", multiple=True, metavar="STUDY", help="Run just this study. Repeatable.")
@training_options
def ablate(
    data: tuple[Path, ...],
    out: Path,
    seeds: int,
    only: tuple[str, ...],
    cache: Path | None,
    cache_gb: float,
    mirror: bool,
    **options: Any,
) -> None:
    """Train a paper's variants, and tabulate them. Repeat the command to resume it.

    Keyframes are 64 pixels wide, unless --as-published or --set says otherwise.
    """
    require_extra("train", "keras", "matplotlib", "tqdm")
    from calibration.dataset import load_clips
    from edge_runtime.chatter import chatter_hidden
    from train.backend import start_keras
    from train.cache import trim
    from train.options import Options

    clips, name = load_clips(data, mirror), ", ".join(map(str, data))
    start_keras()
    with chatter_hidden():
        from export.ablation.runner import run_ablation

    cache = cache or out.resolve().parent / "feature-cache"
    click.echo(run_ablation(clips, Options(name=name, **options), only, seeds, out, cache))
    trim(cache, cache_gb)
    click.echo(f"Saved in {out / 'ablation.md'}.")
