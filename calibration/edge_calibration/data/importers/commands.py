"""`import`."""

from importlib import import_module
from pathlib import Path

import click

from edge_runtime.cli import options


@click.command("import")
@click.argument(
    "name", type=click.Choice(["cambridge", "northwestern", "egogesture", "jester", "isogd"])
)
@click.argument("folder", type=options.PATH)
@click.option("--out", type=options.PATH, help="The new table.  [default: FOLDER/clips.csv]")
@click.option(
    "--all-classes",
    is_flag=True,
    help="Keep EgoGesture's static classes, and Jester's two idle ones under their own names.",
)
def import_data(name: str, folder: Path, out: Path | None, all_classes: bool) -> None:
    """List a downloaded public data set in a clips.csv."""
    from edge_calibration.data.importers.listing import write_listing

    importer = import_module(f"edge_calibration.data.importers.{name}").IMPORTER
    click.echo(write_listing(importer, folder, out or folder / "clips.csv", all_classes))
