"""Titled rows of pictures, stacked into one."""

from collections.abc import Collection, Iterable, Sequence

import cv2
import numpy as np

from edge_runtime.support.arrays import Floats, Image

WIDTH, TALLEST_ROW, GAP = 1200, 240, 2
FILM_COLUMNS, MOST_FILM_FRAMES = 16, 96
PAPER, INK, MARK = (255, 255, 255), (40, 40, 40), (0, 140, 255)

Row = tuple[str, Image]


def sheet(rows: Iterable[Row]) -> Image:
    parts = []
    for title, picture in rows:
        heading = np.full((34, WIDTH, 3), PAPER, np.uint8)
        cv2.putText(heading, title, (0, 26), cv2.FONT_HERSHEY_SIMPLEX, 0.55, INK, 1, cv2.LINE_AA)
        parts += [heading, _padded(picture, right=WIDTH - picture.shape[1])]
    return np.pad(np.vstack(parts), ((0, 12), (12, 12), (0, 0)), constant_values=255)


def fitted(picture: Image) -> Image:
    """As large as a row allows."""
    scale = min(WIDTH / picture.shape[1], TALLEST_ROW / len(picture))
    return _scaled(picture, int(scale * picture.shape[1]))


def strip(pictures: Sequence[Image] | Image, columns: int | None = None) -> Image:
    """Pictures side by side, `columns` to a line."""
    columns = columns or len(pictures)
    width = min(WIDTH // columns, TALLEST_ROW) - GAP
    tiles = [_padded(_scaled(picture, width), GAP, GAP) for picture in pictures]
    tiles += [np.full_like(tiles[0], 255)] * (-len(tiles) % columns)
    return np.vstack([np.hstack(tiles[k : k + columns]) for k in range(0, len(tiles), columns)])


def film(pictures: Image, chosen: Collection[int]) -> Image:
    """Every picture, or a sample of a long clip's, with a border on those `chosen`."""
    shown = sorted({*range(0, len(pictures), 1 + len(pictures) // MOST_FILM_FRAMES), *chosen})
    tiles = [_scaled(pictures[number], WIDTH // FILM_COLUMNS - GAP) for number in shown]
    for number, tile in zip(shown, tiles, strict=True):
        if number in chosen:
            cv2.rectangle(tile, (1, 1), (tile.shape[1] - 2, len(tile) - 2), MARK, 3)
    return strip(tiles, FILM_COLUMNS)


def chart(curve: Floats, marked: Collection[int], level: float) -> Image:
    """A curve with a dot at each of `marked`, and a line across at `level`."""
    picture, top = np.full((130, WIDTH, 3), 245, np.uint8), max(float(curve.max()), 1e-6)
    points = np.c_[np.linspace(10, WIDTH - 10, len(curve)), 120 - 110 * curve / top].astype(
        np.int32
    )
    across = round(120 - 110 * level / top)
    cv2.line(picture, (0, across), (WIDTH, across), (190, 190, 190))
    cv2.polylines(picture, [points], False, INK, 1, cv2.LINE_AA)
    for number in marked:
        cv2.circle(picture, points[number].tolist(), 5, MARK, -1, cv2.LINE_AA)
    return picture


def _scaled(picture: Image, width: int) -> Image:
    """In BGR. Small pictures are enlarged without blurring, to show what the network is given."""
    size = width, max(1, round(len(picture) * width / picture.shape[1]))
    method = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_NEAREST
    scaled = np.asarray(cv2.resize(picture, size, interpolation=method), np.uint8)
    return scaled if scaled.ndim == 3 else np.dstack([scaled] * 3)


def _padded(picture: Image, right: int, below: int = 0) -> Image:
    return np.pad(picture, ((0, below), (0, right), (0, 0)), constant_values=255)
