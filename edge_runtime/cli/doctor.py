"""Checks of a device's set-up, each with its fix."""

import platform
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

import cv2
import numba
import numpy as np

from edge_runtime.cli.options import open_model, require_extra, source_of
from edge_runtime.config import Config
from edge_runtime.features import crop
from edge_runtime.frames import as_frame
from edge_runtime.frames.corrections import Corrections
from edge_runtime.recognition.diagnosis import rate_problem
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.settings import Settings
from edge_runtime.sources.cameras.selection import list_cameras
from edge_runtime.sources.exposure import band_problem, exposure_problem, thumbnail
from edge_runtime.support.arrays import Floats
from edge_runtime.support.errors import GestureError
from edge_runtime.support.urls import is_url

WATCH_SECONDS = 3.0
SUB_STREAM_SIDES = 360, 480, 720
"""The usual short sides of the smaller streams that network cameras also offer."""


class Doctor:
    """Each check returns what it found, or raises GestureError with the fix."""

    def __init__(self, config: Config) -> None:
        self._config, self._source = config, source_of(config)
        self._settings = Settings()
        self._times: list[float] = []
        self._thumbnails: list[Floats] = []

    def checks(self) -> dict[str, Callable[[], str]]:
        checks = {"install": self.install, "engine": self.engine, "source": self.source}
        checks |= {"light": self.exposure, "frame rate": self.frame_rate}
        return checks | ({"broker": self.broker} if self._config.mqtt else {})

    def install(self) -> str:
        installed = Path(crop.__file__).with_name("__pycache__").glob("*.nbc")
        if not (getattr(crop.bell_curve, "stats").cache_path or any(installed)):  # noqa: B009
            raise GestureError(
                "Kernels are compiled at every start, since no folder is writable. "
                "Set NUMBA_CACHE_DIR to one that is."
            )
        return (
            f"edge-gesture {version('edge-gesture')}, Python {platform.python_version()} on "
            f"{platform.machine()}, numpy {np.__version__}, OpenCV {cv2.__version__}, "
            f"numba {numba.__version__}"
        )

    def engine(self) -> str:
        model = open_model(self._config.model, self._config.engine)
        start = time.perf_counter()
        Recognizer(model).warm_up()
        seconds = time.perf_counter() - start
        self._settings = model.card.require_live()
        return (
            f"{model.engine.name}, ready in {seconds:.1f} s for {', '.join(model.card.thresholds)}"
        )

    def source(self) -> str:
        whole = replace(self._source, region=None, masks=())
        areas = Corrections(masks=self._source.masks, region=self._source.region)
        with closing(whole.frames().lazy) as frames:
            for sent, seconds in takewhile(lambda one: one[1] < WATCH_SECONDS, frames):
                self._frame = as_frame(areas.of(sent))
                self._times.append(seconds)
                self._thumbnails.append(thumbnail(self._frame))
        size = "{1}x{0}".format(*self._frame.shape)
        advice = self._sub_stream_advice(min(sent.shape[:2]), min(self._frame.shape))
        found = ", ".join(list_cameras())
        return f"{self._source} gives {size}. {advice}Cameras here: {found or 'none'}"

    def _sub_stream_advice(self, sent_side: int, watched_side: int) -> str:
        """Both are short sides in pixels, of the whole picture and of the region."""
        needed = 2 * self._settings.flow_pixels * sent_side / watched_side
        side = next((one for one in SUB_STREAM_SIDES if needed <= one <= sent_side / 1.5), None)
        if not (side and is_url(str(self._source.place))):
            return ""
        return (
            f"That is more than the model looks at. A sub-stream of {side}p at "
            f"{self._settings.frames_per_second:g} frames a second would do, for far less CPU. "
        )

    def exposure(self) -> str:
        self._require_frames()
        if problem := exposure_problem(self._frame) or band_problem(self._thumbnails):
            raise GestureError(problem)
        return f"mean level {self._thumbnails[-1].mean():.0f} of 255"

    def frame_rate(self) -> str:
        self._require_frames()
        fps = (len(self._times) - 1) / max(self._times[-1], 1e-3)
        if problem := rate_problem(fps, self._settings):
            raise GestureError(problem)
        return f"{fps:.1f} frames a second"

    def broker(self) -> str:
        assert self._config.mqtt
        require_extra("mqtt", "paho")
        from edge_runtime.outputs.mqtt.broker import Broker

        with closing(Broker(self._config.mqtt)) as broker:
            if not broker.start():
                raise GestureError(f"{broker.name}: {broker.trouble}")
        return f"{broker.name} accepts us"

    def _require_frames(self) -> None:
        if not self._times:
            raise GestureError("There are no frames to check. Fix the source first.")
