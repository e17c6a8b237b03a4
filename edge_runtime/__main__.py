"""`python -m edge_runtime` is the `edge-gesture` command."""

from edge_runtime.cli.main import main

main(prog_name="edge-gesture")
