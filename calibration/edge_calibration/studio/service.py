"""`run`'s loop, which here also feeds the page, the recorder and the log of events."""

import time
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, NamedTuple

from edge_calibration.studio.event_log import EventLog
from edge_calibration.studio.feed import Feed
from edge_calibration.studio.web.placement import Placement
from edge_runtime import Event
from edge_runtime.cli.options import source_of
from edge_runtime.cli.service import SHORTEST_PAUSE_SECONDS, Service
from edge_runtime.config import Config
from edge_runtime.features import FeatureExtractor
from edge_runtime.frames import AnyFrame, LazyFrames
from edge_runtime.frames.corrections import Corrections
from edge_runtime.model.file import Model
from edge_runtime.preview.on_demand import OnDemand
from edge_runtime.sources import Source
from edge_runtime.sources.live import Report, StampedFrames, live_frames
from edge_runtime.support.errors import GestureError, error_context


class View(NamedTuple):
    picture: AnyFrame
    """Upright and unmirrored, before the region and the masks."""
    readings: dict[str, Any]


class StudioService(Service):
    """A recording plays in a loop at its true speed, as if it were a camera."""

    def __init__(self, config: Config, cleanup: ExitStack) -> None:
        super().__init__(config, cleanup, paced=True)
        self.feed, self.views = Feed(), OnDemand[View]()
        self.events = EventLog(self._window_seconds())
        self.camera_trouble = self.trouble
        """As `trouble`, without the camera's address."""
        self._placement, self._upright = Placement(), Corrections(config.rotate, config.mirror)
        self._latest: AnyFrame | None = None

    def check_areas(self, config: Config) -> None:
        """Refuse a region or masks that would stop the recogniser."""
        corrections = source_of(config).corrections
        if self._latest is None:
            raise GestureError("There is no picture yet. Wait for the camera.")
        with error_context("The region"):
            settings = self.recognizer.model.card.require_live()
            FeatureExtractor(corrections.of(self._latest).shape, settings)

    def switch(self, config: Config, model: Model) -> None:
        super().switch(config, model)
        self.events.clips.before_seconds = self._window_seconds()

    def frames(self, tell_trouble: Report) -> LazyFrames:
        if self.source.live:
            return super().frames(tell_trouble)
        return live_frames(partial(_paced_loop, self.source), 0, tell_trouble)

    def take(self, frame: AnyFrame, seconds: float) -> None:
        self._latest = frame
        super().take(frame, seconds)

    def source_changed(self, trouble: str | None) -> None:
        super().source_changed(trouble)
        self.camera_trouble = trouble

    def _show(self, frame: AnyFrame, seconds: float) -> None:
        super()._show(frame, seconds)
        self.feed.offer(frame, seconds)
        if not self._paused:
            self.events.clips.push(frame, seconds)
        self.views.offer(lambda: self._view(frame, seconds))

    def _fired(self, event: Event) -> None:
        super()._fired(event)
        self.events.add([event])

    def _view(self, frame: AnyFrame, seconds: float) -> View:
        assert self._latest is not None
        place = self._placement.update(self.recognizer, frame, seconds)
        return View(self._upright.of(self._latest), self.readings(frame, seconds) | place)


def _paced_loop(recording: Source) -> StampedFrames:
    while True:
        began = time.monotonic()
        with closing(recording.frames()) as frames:
            for frame, seconds in frames:
                time.sleep(max(began + seconds - time.monotonic(), 0))
                yield frame, began + seconds
        time.sleep(SHORTEST_PAUSE_SECONDS)  # Else the cut back to its start would be a motion.
