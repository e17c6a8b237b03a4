"""The `edge-gesture` command, and the commands that only watch video."""
