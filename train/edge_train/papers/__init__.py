"""The `paper` and `c3d` presets: whole clips, from random weights."""
