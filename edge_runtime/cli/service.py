"""What `run` does: one source, through the recogniser, to every output."""

import logging
import math
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from edge_runtime.cli.options import open_model, require_extra, source_of
from edge_runtime.config import Config, is_routed
from edge_runtime.model.file import Model
from edge_runtime.outputs.command import CommandOutput
from edge_runtime.outputs.saver import Saver
from edge_runtime.outputs.stdout import stdout
from edge_runtime.outputs.webhook import webhook
from edge_runtime.outputs.worker import Outcome, OutputWorker, Send
from edge_runtime.recognition.diagnosis import diagnosis
from edge_runtime.recognition.event_filter import check_gestures
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.recognition.spotter import Event
from edge_runtime.sources import Source
from edge_runtime.support.arrays import Image, TimedFrames
from edge_runtime.support.errors import GestureError
from edge_runtime.support.urls import public_name

if TYPE_CHECKING:
    from edge_runtime.outputs.mqtt.output import MqttOutput
    from edge_runtime.preview.server import PreviewServer

log = logging.getLogger(__name__)

PAUSED = "Recognition is paused by the MQTT switch."
SHORTEST_PAUSE_SECONDS = 1.1
"""A gap this long makes the recogniser and the saver forget the frames before it."""
DIAGNOSIS_SECONDS = 2.0
"""How often `--verbose` gives the frame rate and what stands in the way."""


class Service:
    """Building one checks every setting. What it opens is closed by `cleanup`."""

    def __init__(self, config: Config, cleanup: ExitStack) -> None:
        self.config, self._cleanup = config, cleanup
        self._source, self._live = self._open_source()
        self.recognizer = recognizer_for(
            config, open_model(config.model, config.engine), self._live
        )
        commands = [CommandOutput(one.run, config.timeout_seconds) for one in config.command]
        self._saver = self._open_saver()
        self._preview = self._open_preview()
        self.workers: list[OutputWorker] = []
        """One for each of `config.outputs`."""
        self.mqtt = self._open_mqtt()
        self._stdout = self._worker("stdout", stdout(config.json))
        for hook in config.webhook:
            send = webhook(hook.url, config.timeout_seconds)
            self.workers.append(self._worker(hook.name or public_name(hook.url), send))
        for command, configured in zip(commands, config.command, strict=True):
            cleanup.callback(command.close)
            self.workers.append(self._worker(configured.name or command.name, command.send))
        self._started = self._paused = False
        self._pause_began, self._next_diagnosis = -math.inf, DIAGNOSIS_SECONDS
        self._times: deque[float] = deque(maxlen=30)

    @property
    def gestures(self) -> list[str]:
        """Those of the model's gestures that are reported."""
        known = self.recognizer.thresholds
        return [name for name in self.config.gestures or known if name in known]

    def run(self) -> None:
        """Until a recording ends, or nobody reads stdout any more."""
        if self._live:
            self.recognizer.warm_up()
        with closing(self._frames()) as frames:
            for frame, seconds in frames:
                if not self._started:
                    self._announce()
                self._take(frame, seconds)
                if self._stdout.reader_gone:
                    return
        if not self._paused:
            self._send(self.recognizer.flush())
        if self._stdout.has_dropped:
            raise GestureError("Some events could not be written to stdout. Check where it goes.")

    def switch(self, config: Config, recognizer: Recognizer) -> None:
        """Carry on with another model, thresholds or routing. Any thread may call this."""
        announced = self._mqtt_gestures()
        self.config, self.recognizer = config, recognizer
        if self._saver:
            self._saver.clips.before_seconds = self._window_seconds()
        if self.mqtt and self._mqtt_gestures() != announced:
            self.mqtt.set_gestures(self._mqtt_gestures())

    def offer(self, event: Event) -> dict[OutputWorker, Outcome]:
        """Hand `event` to the outputs that its gesture is routed to."""
        pairs = zip(self.workers, self.config.outputs, strict=True)
        return {worker: worker.offer(event) for worker, to in pairs if is_routed(event.gesture, to)}

    def _open_source(self) -> tuple[Source, bool]:
        """The source, and whether its frames come in real time."""
        source = source_of(self.config)
        return source, source.live

    def _frames(self) -> TimedFrames:
        return self._source.frames(self._source_changed)

    def _take(self, frame: Image, seconds: float) -> None:
        self._times.append(seconds)
        self._follow_switch(seconds)
        if not self._paused:
            self._send(self.recognizer.push(frame, seconds))
            if self._saver:
                self._saver.push(frame, seconds)
        if seconds >= self._next_diagnosis and log.isEnabledFor(logging.DEBUG):
            self._diagnose(frame, seconds)
        if self._preview:
            self._preview.trouble = PAUSED if self._paused else None
            self._preview.offer(
                lambda: self._snapshot(self.recognizer, frame, seconds, self._frame_rate())
            )

    def _diagnose(self, frame: Image, seconds: float) -> None:
        self._next_diagnosis, fps = seconds + DIAGNOSIS_SECONDS, self._frame_rate()
        why = PAUSED if self._paused else diagnosis(self.recognizer, frame, seconds, fps)
        log.debug("At %.1f s, %.1f frames a second arrive. %s", seconds, fps, why)

    def _follow_switch(self, seconds: float) -> None:
        off = bool(self.mqtt and self.mqtt.paused)
        if off and not self._paused:
            self._pause_began = seconds
            if not self._live:  # It would take the gap for a still scene.
                self.recognizer = recognizer_for(self.config, self.recognizer.model, live=True)
        self._paused = off or seconds < self._pause_began + SHORTEST_PAUSE_SECONDS

    def _frame_rate(self) -> float:
        return (len(self._times) - 1) / (self._times[-1] - self._times[0] or math.inf)

    def _send(self, events: list[Event]) -> None:
        for event in events:
            self._stdout.offer(event)
            self.offer(event)
        if self._saver:
            self._saver.expect(events)
        if self._preview:
            self._preview.events += events

    def _announce(self) -> None:
        self._started = True
        gestures, engine = ", ".join(self.gestures), self.recognizer.model.engine.name
        log.info("Watching %s for %s, on %s.", self._source, gestures, engine)
        if self.mqtt:
            self.mqtt.set_camera(True)

    def _source_changed(self, trouble: str | None) -> None:
        if not self._started:
            return
        log.warning(
            "%s: %s", self._source, f"{trouble} Reconnecting." if trouble else "it is back."
        )
        if self.mqtt:
            self.mqtt.set_camera(not trouble)
        if self._preview:
            self._preview.trouble = trouble and f"{self._source}: {trouble}"

    def _window_seconds(self) -> float:
        return self.recognizer.model.card.require_live().window_seconds

    def _mqtt_gestures(self) -> list[str]:
        mqtt = self.config.mqtt
        return [name for name in self.gestures if mqtt and is_routed(name, mqtt)]

    def _worker(self, name: str, send: Send) -> OutputWorker:
        stale_seconds = self.config.stale_seconds if self._live else None
        return self._cleanup.enter_context(closing(OutputWorker(name, send, stale_seconds)))

    def _open_saver(self) -> Saver | None:
        if not (folder := self.config.save_events):
            return None
        saver = Saver(folder, 1e6 * self.config.save_megabytes, self._window_seconds(), self._live)
        return self._cleanup.enter_context(closing(saver))

    def _open_preview(self) -> "PreviewServer | None":
        if not self.config.preview:
            return None
        require_extra("preview", "flask", "waitress")
        from edge_runtime.preview.server import PreviewServer
        from edge_runtime.preview.snapshot import snapshot

        self._snapshot = snapshot
        server = self._cleanup.enter_context(closing(PreviewServer(self.config.preview)))
        log.info("The preview is at %s", server.url)
        return server

    def _open_mqtt(self) -> "MqttOutput | None":
        if not self.config.mqtt:
            return None
        require_extra("mqtt", "paho")
        from edge_runtime.outputs.mqtt.output import MqttOutput

        mqtt = MqttOutput(self.config.mqtt, self._mqtt_gestures())
        if not mqtt.start():
            log.warning("%s: %s Events are dropped until it takes us.", mqtt.name, mqtt.trouble)
        self._cleanup.callback(mqtt.close)
        self.workers.append(self._worker(mqtt.name, mqtt.send))
        return mqtt


def recognizer_for(config: Config, model: Model, live: bool) -> Recognizer:
    """It refuses settings that name a gesture which `model` lacks, unless that is dormant."""
    known = model.card.thresholds

    def awake(names: Iterable[str]) -> list[str]:
        return [name for name in names if name in known or name not in config.dormant_gestures]

    for output in config.outputs:
        check_gestures(awake(output.gestures), known)
    return Recognizer(
        model,
        # An empty list would mean every gesture, so one that is all dormant is refused.
        gestures=awake(config.gestures) or config.gestures,
        thresholds={name: config.thresholds[name] for name in awake(config.thresholds)},
        cooldown_seconds=config.cooldown_seconds,
        wake=config.wake,
        awake_seconds=config.awake_seconds,
        live=live,
    )
