"""A camera's JPEG pictures as frames, most of which are never decoded."""

import struct

from edge_runtime.frames.areas import Shape
from edge_runtime.frames.jpeg import Jpeg, JpegFrame
from edge_runtime.sources.live import Refusal
from edge_runtime.sources.pixel_aspect import square_shape
from edge_runtime.support.arrays import Image

LARGEST_PIXELS = 36_000_000


class JpegCamera:
    """Damage shows only once a frame is decoded, and that frame then shows the last sound picture.

    At the start, and after damage, pictures are tried as they come. So a camera that sends nothing
    but damage gives no frames, and does not pass for a still room.
    """

    def __init__(self) -> None:
        self._sound: Jpeg
        self._trusted = False
        self._headers = b""
        self._shapes: tuple[Shape, Shape]
        """As these headers store a picture, and as it is shown."""

    def frame(self, data: bytes) -> JpegFrame | None:
        """Most cameras send the same headers with every picture, and those are read once."""
        if not (self._trusted and data.startswith(self._headers)) and not self._accepts(data):
            return None
        stored, shown = self._shapes
        return JpegFrame(Jpeg(data, stored, len(self._headers)), shown, self._decode)

    def _accepts(self, data: bytes) -> bool:
        if not (jpeg := Jpeg.parse(data)):
            return False
        height, width = jpeg.shape
        if height * width > LARGEST_PIXELS:
            raise Refusal(
                f"its pictures are {width}x{height}, over the limit of "
                f"{LARGEST_PIXELS // 10**6} megapixels. Lower the camera's resolution."
            )
        if not self._trusted:
            if jpeg.decode(8, colour=False) is None:
                return False
            self._sound, self._trusted = jpeg, True
        # FFmpeg reads and writes JFIF's two densities as a pixel's width and height.
        wide, tall = struct.unpack_from(">HH", data, 14) if data[6:11] == b"JFIF\0" else (1, 1)
        self._shapes = jpeg.shape, square_shape(jpeg.shape, wide, tall)
        self._headers = data[: jpeg.scan_start]
        return True

    def _decode(self, jpeg: Jpeg, reduction: int, colour: bool) -> Image:
        if (picture := jpeg.decode(reduction, colour)) is None:
            self._trusted, jpeg = False, self._sound
            picture = jpeg.decode(reduction, colour)
        assert picture is not None
        self._sound = jpeg
        return picture
