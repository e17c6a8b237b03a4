"""Pixels that are not square, as in many cameras' substreams."""

from edge_runtime.frames.areas import Shape


def square_shape(stored: Shape, wide: float, tall: float) -> Shape:
    """A picture's shape in its true proportions, given a pixel's. The finer side shrinks."""
    (height, width), aspect = stored, wide / tall if wide > 0 and tall > 0 else 1.0
    return max(round(height / max(aspect, 1)), 1), max(round(width * min(aspect, 1)), 1)
