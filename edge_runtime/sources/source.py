"""A camera, stream or recording, with the corrections that come before everything else."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from edge_runtime.config import Area
from edge_runtime.frames import Frames, LazyFrames, in_colour
from edge_runtime.frames.corrections import TURNS, Corrections
from edge_runtime.sources.cameras import selection
from edge_runtime.sources.cameras.v4l2 import is_device_path
from edge_runtime.sources.files.recordings import read_recording
from edge_runtime.sources.live import LiveFrames, Report, live_frames
from edge_runtime.sources.network import streams
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.tls import tls_context
from edge_runtime.support.urls import is_url, public_name, split_url


@dataclass(frozen=True)
class Source:
    place: int | str | Path = 0
    """A camera's number or device path, a URL, or the path of a video or a folder of frames."""
    mirror: bool = False
    rotate: int = 0
    region: Area | None = None
    masks: tuple[Area, ...] = ()
    fps: float | None = None
    """The rate of a recording whose frames carry no times."""
    ca_file: Path | None = None
    """Certificates to trust for `https` and `rtsps`, in place of the system's."""
    lens_position: float | None = None
    """Where a Pi camera module's lens is held, in dioptres: 1 / the distance in metres."""

    def __post_init__(self) -> None:
        if self.rotate not in (0, *TURNS):
            raise GestureError("rotate must be 0, 90, 180 or 270, in degrees clockwise.")
        if self.fps is not None and not 0 < self.fps <= 1000:
            raise GestureError("fps must be above 0 and at most 1000.")
        if self.lens_position is not None and not 0 <= self.lens_position <= 100:
            raise GestureError(
                "lens_position must be from 0 to 100. It is 1 / the distance in metres."
            )
        if self.ca_file:
            with error_context(self.ca_file):
                tls_context(self.ca_file)
        for name, areas in (
            ("region", [self.region] if self.region else []),
            ("masks", self.masks),
        ):
            for left, top, width, height in areas:
                if not (0 <= left < left + width <= 1.001 and 0 <= top < top + height <= 1.001):
                    raise GestureError(
                        f"{name} takes left, top, width and height as shares of the picture, "
                        "such as 0.25, 0, 0.5, 1 for its middle half."
                    )
        if isinstance(self.place, str) and is_url(self.place):
            with error_context("source"):
                split_url(self.place, *streams.SCHEMES)

    @cached_property
    def live(self) -> bool:
        place = self.place
        return isinstance(place, int) or is_url(str(place)) or is_device_path(Path(place))

    def __str__(self) -> str:
        if isinstance(self.place, int):
            return f"camera {self.place}"
        place = str(self.place)
        return public_name(place) if is_url(place) else place

    @cached_property
    def corrections(self) -> Corrections:
        return Corrections(self.rotate, self.mirror, self.masks, self.region)

    def frames(self, report: Report = lambda _: None) -> Frames:
        """Corrected frames. Only a live source calls `report`."""
        return (LiveFrames if self.live else Frames)(self._corrected_frames(report))

    def _corrected_frames(self, report: Report) -> LazyFrames:
        with error_context(self), closing(self._raw_frames(report)) as frames:
            for frame, seconds in frames:
                yield self.corrections.of(frame), seconds

    def _raw_frames(self, report: Report) -> LazyFrames:
        if isinstance(self.place, str) and is_url(self.place):
            stream = streams.find_stream(self.place, self.ca_file)
            return live_frames(stream, streams.START_SECONDS, report)
        place = self.place if isinstance(self.place, int) else Path(self.place)
        if isinstance(place, Path) and not self.live:
            return read_recording(place, fps=self.fps).lazy
        camera = selection.find_camera(place, self.lens_position)
        return live_frames(camera, selection.START_SECONDS, report)

    def corrected(self, frame: Image) -> Image:
        return in_colour(self.corrections.of(frame))
