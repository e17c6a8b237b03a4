"""What `run` does: one source, through the recogniser, to every output."""

import logging
import math
from collections import deque
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from edge_runtime.cli.options import open_model, require_extra, source_of
from edge_runtime.config import Command, Config, Webhook
from edge_runtime.outputs.command import CommandOutput
from edge_runtime.outputs.saver import Saver
from edge_runtime.outputs.stdout import stdout
from edge_runtime.outputs.webhook import webhook
from edge_runtime.outputs.worker import OutputWorker, Send
from edge_runtime.recognition.diagnosis import diagnosis
from edge_runtime.recognition.event_filter import check_gestures
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.arrays import Image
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
        self._config, self._cleanup, self._source = config, cleanup, source_of(config)
        self._model = open_model(config.model, config.engine)
        self._card = self._model.card
        self._recognizer = self._new_recognizer(self._source.live)
        outputs: list[Webhook | Command] = [*config.webhook, *config.command]
        for output in outputs:
            check_gestures(output.gestures, self._card.thresholds)
        commands = [CommandOutput(one.run, config.timeout_seconds) for one in config.command]
        self._saver = self._open_saver()
        self._preview = self._open_preview()
        self._workers: list[OutputWorker] = []
        self._mqtt = self._open_mqtt()
        self._stdout = self._add_worker("stdout", stdout(config.json))
        for hook in config.webhook:
            send = webhook(hook.url, config.timeout_seconds)
            self._add_worker(public_name(hook.url), send, hook.gestures)
        for command, configured in zip(commands, config.command, strict=True):
            cleanup.callback(command.close)
            self._add_worker(command.name, command.send, configured.gestures)
        self._started = self._paused = False
        self._pause_began, self._next_diagnosis = -math.inf, DIAGNOSIS_SECONDS
        self._times: deque[float] = deque(maxlen=30)

    def run(self) -> None:
        """Until a recording ends, or nobody reads stdout any more."""
        if self._source.live:
            self._recognizer.warm_up()
        with closing(self._source.frames(self._source_changed)) as frames:
            for frame, seconds in frames:
                if not self._started:
                    self._announce()
                self._take(frame, seconds)
                if self._stdout.reader_gone:
                    return
        if not self._paused:
            self._send(self._recognizer.flush())
        if self._stdout.has_dropped:
            raise GestureError("Some events could not be written to stdout. Check where it goes.")

    def _take(self, frame: Image, seconds: float) -> None:
        self._times.append(seconds)
        self._follow_switch(seconds)
        if not self._paused:
            self._send(self._recognizer.push(frame, seconds))
            if self._saver:
                self._saver.push(frame, seconds)
        if seconds >= self._next_diagnosis and log.isEnabledFor(logging.DEBUG):
            self._diagnose(frame, seconds)
        if self._preview:
            self._preview.trouble = PAUSED if self._paused else None
            self._preview.offer(
                lambda: self._snapshot(self._recognizer, frame, seconds, self._frame_rate())
            )

    def _diagnose(self, frame: Image, seconds: float) -> None:
        self._next_diagnosis, fps = seconds + DIAGNOSIS_SECONDS, self._frame_rate()
        why = PAUSED if self._paused else diagnosis(self._recognizer, frame, seconds, fps)
        log.debug("At %.1f s, %.1f frames a second arrive. %s", seconds, fps, why)

    def _follow_switch(self, seconds: float) -> None:
        off = bool(self._mqtt and self._mqtt.paused)
        if off and not self._paused:
            self._pause_began = seconds
            if not self._source.live:  # It would take the gap for a still scene.
                self._recognizer = self._new_recognizer(live=True)
        self._paused = off or seconds < self._pause_began + SHORTEST_PAUSE_SECONDS

    def _frame_rate(self) -> float:
        return (len(self._times) - 1) / (self._times[-1] - self._times[0] or math.inf)

    def _send(self, events: list[Event]) -> None:
        for event in events:
            for worker in self._workers:
                worker.offer(event)
        if self._saver:
            self._saver.expect(events)
        if self._preview:
            self._preview.events += events

    def _announce(self) -> None:
        self._started = True
        gestures = ", ".join(self._config.gestures or self._card.thresholds)
        engine = self._model.engine.name
        log.info("Watching %s for %s, on %s.", self._source, gestures, engine)
        if self._mqtt:
            self._mqtt.set_camera(True)

    def _source_changed(self, trouble: str | None) -> None:
        if not self._started:
            return
        log.warning(
            "%s: %s", self._source, f"{trouble} Reconnecting." if trouble else "it is back."
        )
        if self._mqtt:
            self._mqtt.set_camera(not trouble)
        if self._preview:
            self._preview.trouble = trouble and f"{self._source}: {trouble}"

    def _new_recognizer(self, live: bool) -> Recognizer:
        return Recognizer(
            self._model,
            gestures=self._config.gestures,
            cooldown_seconds=self._config.cooldown_seconds,
            wake=self._config.wake,
            awake_seconds=self._config.awake_seconds,
            live=live,
        )

    def _add_worker(self, name: str, send: Send, gestures: tuple[str, ...] = ()) -> OutputWorker:
        stale_seconds = self._config.stale_seconds if self._source.live else None
        worker = OutputWorker(name, send, stale_seconds, gestures)
        self._workers.append(self._cleanup.enter_context(closing(worker)))
        return worker

    def _open_saver(self) -> Saver | None:
        if not (folder := self._config.save_events):
            return None
        most_bytes = 1e6 * self._config.save_megabytes
        window_seconds = self._card.require_live().window_seconds
        saver = Saver(folder, most_bytes, window_seconds, live=self._source.live)
        return self._cleanup.enter_context(closing(saver))

    def _open_preview(self) -> "PreviewServer | None":
        if not self._config.preview:
            return None
        require_extra("preview", "flask", "waitress")
        from edge_runtime.preview.server import PreviewServer
        from edge_runtime.preview.snapshot import snapshot

        self._snapshot = snapshot
        server = self._cleanup.enter_context(closing(PreviewServer(self._config.preview)))
        log.info("The preview is at %s", server.url)
        return server

    def _open_mqtt(self) -> "MqttOutput | None":
        if not self._config.mqtt:
            return None
        require_extra("mqtt", "paho")
        from edge_runtime.outputs.mqtt.output import MqttOutput

        mqtt = MqttOutput(self._config.mqtt, self._config.gestures or self._card.thresholds)
        if not mqtt.start():
            log.warning("%s: %s Events are dropped until it takes us.", mqtt.name, mqtt.trouble)
        self._cleanup.callback(mqtt.close)
        self._add_worker(mqtt.name, mqtt.send)
        return mqtt
