"""`ablate`."""

from pathlib import Path
from typing import Any

import click

from edge_runtime.cli.options import PATH, require_extra
from edge_train.commands import training_options
from edge_train.papers.ablation.studies import STUDIES
from edge_train.trainer import cache_folder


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
    cache: Path | None,
    cache_gb: float,
    mirror: bool,
    **options: Any,
) -> None:
    """Train a paper's variants, and tabulate them. Repeat the command to resume it.

    Keyframes are 64 pixels wide, unless --as-published or --set says otherwise.
    """
    require_extra("train", "keras", "matplotlib", "tqdm")
    from edge_calibration.data.dataset import load_clips
    from edge_runtime.support.native_logs import native_logs_hidden
    from edge_train.backend import start_keras
    from edge_train.extraction import trim_cache

    clips, name = load_clips(data, mirror), ", ".join(map(str, data))
    start_keras()
    with native_logs_hidden():
        from edge_train.papers.ablation.runner import run_ablation

    cache = cache_folder(cache, out)
    click.echo(run_ablation(clips, out, cache, name=name, **options))
    trim_cache(cache, cache_gb)
    click.echo(f"These tables are in {out / 'ablation.md'}.")
