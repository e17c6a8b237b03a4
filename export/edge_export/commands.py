"""`export`."""

from pathlib import Path

import click

from edge_export import exporter


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option("--format", type=click.Choice(exporter.FORMATS), default="tflite", show_default=True)
@click.option(
    "--precision", type=click.Choice(exporter.PRECISIONS), default="int8", show_default=True
)
def export(run: Path, format: str, precision: str) -> None:
    """Turn a run into the one file that a device needs."""
    click.echo(exporter.export(run, format=format, precision=precision).path)
