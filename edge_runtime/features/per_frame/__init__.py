"""The kernels that work on each frame once."""
