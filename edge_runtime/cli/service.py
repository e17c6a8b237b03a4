"""What `run` does for one camera: its frames, through a recogniser, to every output."""

import logging
import math
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from edge_runtime import Event, Recognizer, Report
from edge_runtime.cli.options import open_model, source_of
from edge_runtime.config import Config
from edge_runtime.frames import AnyFrame, LazyFrames
from edge_runtime.model.file import Model
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.router import Router
from edge_runtime.recognition.controls.slider import STARTING_POSE
from edge_runtime.recognition.diagnosis import diagnosis
from edge_runtime.recognition.event_filter import check_gestures
from edge_runtime.sources.live import Report as TellTrouble
from edge_runtime.support.errors import GestureError

if TYPE_CHECKING:
    from edge_runtime.outputs.saver import Saver
    from edge_runtime.preview.panel import Panel

log = logging.getLogger(__name__)

PAUSED = "Recognition is paused by the MQTT switch."
SHORTEST_PAUSE_SECONDS = 1.1
"""A gap this long makes the recogniser and the saver forget the frames before it."""
DIAGNOSIS_SECONDS = 2.0
"""How often `--verbose` gives the frame rate and what stands in the way."""


class Service:
    """Building one checks every setting. What it opens is closed by `cleanup`.

    One thread gives it the frames and the news of its source. Any may call `switch`.
    """

    def __init__(self, config: Config, cleanup: ExitStack, paced: bool = False) -> None:
        """`paced` says that a recording's frames will come in real time too."""
        self.config, source = config, source_of(config)
        self.source = replace(source, rotate=0, mirror=False, region=None, masks=())
        """It has no corrections, so that services with different ones can share its frames."""
        self._corrections, self.live = source.corrections, source.live or paced
        model = open_model(config.model, config.engine)
        self.recognizer = self._in_use = recognizer_for(config, model, self.live)
        self.router = Router(config, self.live, cleanup)
        self._saver = self._open_saver(cleanup)
        self.panel: Panel | None = None
        """Its part of the preview page."""
        self.trouble: str | None = "Waiting for the first frame."
        self.ongoing: dict[str, Any] = {}
        """The value of each control that is held, and of each state that is on."""
        self._label = f"{config.name}: " if config.name else ""
        self._started = self._paused = False
        self._pause_began, self._next_diagnosis = -math.inf, DIAGNOSIS_SECONDS
        self._times: deque[float] = deque(maxlen=30)
        self._renewing = threading.RLock()
        if mqtt := self.router.mqtt:
            mqtt.on_sensitivity = self._renew
            self._renew()

    @property
    def watched_gestures(self) -> list[str]:
        return watched_gestures(self.recognizer, self.config)

    @property
    def seconds(self) -> float:
        """The time of the latest frame."""
        return self._times[-1] if self._times else 0.0

    def frames(self, tell_trouble: TellTrouble) -> LazyFrames:
        return self.source.frames(tell_trouble).lazy

    def take(self, frame: AnyFrame, seconds: float) -> None:
        if not self._started:
            self._announce()
        frame = self._corrections.of(frame)
        self._times.append(seconds)
        self._follow_switch(seconds)
        if (latest := self.recognizer) is not self._in_use:
            self.interrupt()
            self._in_use = latest
        if not self._paused:
            self._send(self._in_use.push(frame, seconds))
            if self._saver:
                self._saver.push(frame, seconds)
        if seconds >= self._next_diagnosis and log.isEnabledFor(logging.DEBUG):
            self._diagnose(frame, seconds)
        self._show(frame, seconds)

    def source_changed(self, trouble: str | None) -> None:
        if self._started:
            news = f"{trouble} Reconnecting." if trouble else "it is back."
            log.warning("%s%s: %s", self._label, self.source, news)
            self._set_trouble(trouble and f"{self.source}: {trouble}")

    def source_failed(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.error("%s%s%s", self._label, trouble, " Trying again." if self.live else "")
        self._set_trouble(trouble)
        self._started = False

    def finish(self) -> None:
        """At the end of a recording."""
        if not self._paused:
            self._send(self._in_use.flush())
        self._set_trouble("The recording has ended.")
        if self.router.stdout.has_dropped:
            raise GestureError("Some events could not be written to stdout. Check where it goes.")

    def interrupt(self) -> None:
        """End any control, and turn the states off."""
        self._send(self._in_use.interrupt())

    def switch(self, config: Config, model: Model) -> None:
        """Carry on with another model, gestures, controls, thresholds, areas or routing."""
        self._corrections = source_of(config).corrections
        with self._renewing:
            self.config = self.router.config = config
            self._renew(model)
        if self._saver:
            self._saver.clips.before_seconds = self._window_seconds()

    def message(self, report: Report) -> Message:
        return Message(report, self.config.name, datetime.now().astimezone() if self.live else None)

    def readings(self, frame: AnyFrame, seconds: float) -> dict[str, Any]:
        """What a page shows beside this frame, which is the latest."""
        recognizer, fps = self._in_use, self._frame_rate()
        scores = dict(zip(recognizer.model.card.labels, recognizer.spotter.scores, strict=True))
        return {
            "scores": [
                [name, float(scores[name]), recognizer.thresholds[name]]
                for name in self.watched_gestures
                if name in scores
            ],
            "controls": [[name, self.ongoing.get(name)] for name in recognizer.controls],
            "states": [[name, name in self.ongoing] for name in self.config.reported_states],
            "fps": fps,
            "why": PAUSED if self._paused else diagnosis(recognizer, frame, seconds, fps),
        }

    def _show(self, frame: AnyFrame, seconds: float) -> None:
        if self.panel:
            self.panel.offer(frame, seconds)

    def _renew(self, model: Model | None = None) -> None:
        """Make the recogniser that takes over at the next frame."""
        with self._renewing:
            config, model = self.config, model or self.recognizer.model
            live = self.live or self._started  # It joins a recording midway.
            recognizer = recognizer_for(config, model, live)
            if overrides := self.router.describe(recognizer, watched_gestures(recognizer, config)):
                config = replace(config, thresholds=config.thresholds | overrides)
                recognizer = recognizer_for(config, model, live)
            self.recognizer = recognizer

    def _follow_switch(self, seconds: float) -> None:
        off = bool(self.router.mqtt and self.router.mqtt.paused)
        if off and not self._paused:
            self._pause_began = seconds
            self._renew()
        self._paused = off or seconds < self._pause_began + SHORTEST_PAUSE_SECONDS

    def _send(self, reports: list[Report]) -> None:
        for message in map(self.message, reports):
            self.router.stdout.offer(message)
            self.router.offer(message)
            if self.panel:
                self.panel.show(message)
            if isinstance(report := message.report, Event):
                self._fired(report)
            elif report.value is False or message.phase == "end":
                self.ongoing.pop(message.name, None)
            else:
                self.ongoing[message.name] = report.value

    def _fired(self, event: Event) -> None:
        if self._saver:
            self._saver.expect([event])

    def _announce(self) -> None:
        self._started, recognizer = True, self.recognizer
        wanted = ", ".join([*self.watched_gestures, *recognizer.controls])
        engine = recognizer.model.engine.name
        log.info("%sWatching %s for %s, on %s.", self._label, self.source, wanted, engine)
        self._set_trouble(None)

    def _set_trouble(self, trouble: str | None) -> None:
        if trouble:
            self.interrupt()
        self.trouble = trouble
        if self.router.mqtt:
            self.router.mqtt.set_camera(not trouble)

    def _diagnose(self, frame: AnyFrame, seconds: float) -> None:
        self._next_diagnosis, seen = seconds + DIAGNOSIS_SECONDS, self.readings(frame, seconds)
        message = "%sAt %.1f s, %.1f frames a second arrive. %s"
        log.debug(message, self._label, seconds, seen["fps"], seen["why"])

    def _frame_rate(self) -> float:
        return (len(self._times) - 1) / (self._times[-1] - self._times[0] or math.inf)

    def _window_seconds(self) -> float:
        return self.recognizer.model.card.require_live().window_seconds

    def _open_saver(self, cleanup: ExitStack) -> "Saver | None":
        if not (folder := self.config.save_events):
            return None
        from edge_runtime.outputs.saver import Saver

        saver = Saver(folder, 1e6 * self.config.save_megabytes, self._window_seconds(), self.live)
        return cleanup.enter_context(closing(saver))


def watched_gestures(recognizer: Recognizer, config: Config) -> list[str]:
    """Those that can fire, the one that wakes, and the one that starts the slider."""
    helpers = config.wake, STARTING_POSE if "slider" in recognizer.controls else None
    return list(dict.fromkeys([*recognizer.gestures, *filter(None, helpers)]))


def recognizer_for(config: Config, model: Model, live: bool) -> Recognizer:
    """It refuses settings that name a gesture which `model` lacks, unless that is dormant.

    An output that lists a gesture on request, a control or the states has asked for them.
    """
    known = model.card.thresholds

    def present(names: Iterable[str]) -> list[str]:
        return [name for name in names if name in known or name not in config.dormant_gestures]

    for output in config.outputs:
        check_gestures(present(output.gestures), known)
    listed = {name for output in config.outputs if output.enabled for name in output.gestures}
    usual = [name for name in known if name in listed or name not in model.card.on_request]
    return Recognizer(
        model,
        # An empty list would mean every gesture, so one that is all dormant is refused.
        gestures=present(config.gestures) or config.gestures or usual,
        thresholds={name: config.thresholds[name] for name in present(config.thresholds)},
        cooldown_seconds=config.cooldown_seconds,
        wake=config.wake,
        awake_seconds=config.awake_seconds,
        controls=config.reported_controls,
        states=bool(config.reported_states),
        live=live,
    )
