"""Parts of a picture, given as left, top, width and height in shares of it."""

import math

from edge_runtime.config import Area
from edge_runtime.support.arrays import Image

Shape = tuple[int, int]
"""A height and a width, in pixels."""

WHOLE: Area = 0.0, 0.0, 1.0, 1.0


def part(picture: Image, area: Area) -> Image:
    """A view of `area`, to the nearest pixel."""
    rows, columns = _spans(picture.shape, area)
    return picture[rows, columns]


def part_shape(shape: Shape, area: Area) -> Shape:
    rows, columns = _spans(shape, area)
    return rows.stop - rows.start, columns.stop - columns.start


def black_out(picture: Image, area: Area) -> None:
    """Every pixel that `area` touches, since a reduced one blends its neighbours."""
    left, top, wide, tall = area
    rows, columns = (
        slice(max(math.floor(start * size + 1e-6), 0), max(math.ceil(end * size - 1e-6), 0))
        for start, end, size in zip(
            (top, left), (top + tall, left + wide), picture.shape, strict=False
        )
    )
    picture[rows, columns] = 0


def within(inner: Area, outer: Area) -> Area:
    """`inner`, which is in shares of `outer`, in shares of the whole picture."""
    (x, y, width, height), (left, top, wide, tall) = inner, outer
    return left + x * wide, top + y * tall, width * wide, height * tall


def relative_to(area: Area, outer: Area) -> Area:
    """`area` in shares of `outer`, which undoes `within`."""
    (x, y, width, height), (left, top, wide, tall) = area, outer
    return (x - left) / wide, (y - top) / tall, width / wide, height / tall


def _spans(shape: tuple[int, ...], area: Area) -> tuple[slice, slice]:
    left, top, wide, tall = area
    return _span(top, tall, shape[0]), _span(left, wide, shape[1])


def _span(start: float, length: float, size: int) -> slice:
    first = min(max(round(start * size), 0), size - 1)
    return slice(first, min(max(round((start + length) * size), first + 1), size))
