"""One camera's outputs, and which of them each message goes to."""

import logging
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from edge_runtime import Recognizer
from edge_runtime.cli.options import require_extra
from edge_runtime.config import Command, Config, Mqtt, Output, Webhook
from edge_runtime.outputs.backlog import Outcome
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.stdout import stdout
from edge_runtime.outputs.worker import OutputWorker, Send
from edge_runtime.support.urls import public_name

if TYPE_CHECKING:
    from edge_runtime.outputs.mqtt.output import MqttOutput

log = logging.getLogger(__name__)

MOVE_SECONDS = 0.1
"""A broker, a webhook or a command gets a control's moves no more often than this."""


class Router:
    """What it opens is closed by `cleanup`. A kind of output is imported only if it is used."""

    def __init__(self, config: Config, live: bool, cleanup: ExitStack) -> None:
        self.config, self._cleanup = config, cleanup
        self._stale_seconds = config.stale_seconds if live else None
        self.mqtt: MqttOutput | None = None
        self.workers = [self._open_mqtt(config.mqtt)] if config.mqtt else []
        """One for each of `config.outputs`."""
        self.workers += map(self._open_webhook, config.webhook)
        self.workers += map(self._open_command, config.command)
        self.stdout = self._worker("stdout", stdout(config.json), move_seconds=0)

    def connect(self) -> None:
        """This waits a few seconds for a broker that is away."""
        if (mqtt := self.mqtt) and not mqtt.start():
            log.warning("%s: %s Events are dropped until it takes us.", mqtt.name, mqtt.trouble)

    def describe(self, recognizer: Recognizer, tunable: Iterable[str]) -> dict[str, float]:
        """Tell the broker what `recognizer` reports. Returns the thresholds that were set there."""
        if not (self.mqtt and (settings := self.config.mqtt)):
            return {}
        from edge_runtime.outputs.mqtt.discovery import Device

        device = Device(
            tuple(filter(settings.gets_gesture, recognizer.gestures)),
            tuple(filter(settings.gets_control, recognizer.controls)),
            tuple(self.config.reported_states if settings.gets_states() else ()),
            {name: recognizer.thresholds[name] for name in tunable},
        )
        self.mqtt.describe(device)
        return self.mqtt.sensitivities.thresholds

    def offer(self, message: Message) -> dict[OutputWorker, Outcome]:
        """Hand `message` to the configured outputs that get it."""
        pairs = zip(self.workers, self.config.outputs, strict=True)
        return {worker: worker.offer(message) for worker, to in pairs if _gets(to, message)}

    def _open_mqtt(self, settings: Mqtt) -> OutputWorker:
        require_extra("mqtt", "paho")
        from edge_runtime.outputs.mqtt.output import MqttOutput

        self.mqtt = MqttOutput(replace(settings, name=settings.name or self.config.name))
        self._cleanup.callback(self.mqtt.close)
        return self._worker(self.mqtt.name, self.mqtt.send)

    def _open_webhook(self, settings: Webhook) -> OutputWorker:
        from edge_runtime.outputs.webhook import webhook

        send = webhook(settings.url, self.config.timeout_seconds)
        return self._worker(settings.name or public_name(settings.url), send)

    def _open_command(self, settings: Command) -> OutputWorker:
        from edge_runtime.outputs.command import CommandOutput

        command = CommandOutput(settings.run, self.config.timeout_seconds)
        self._cleanup.callback(command.close)
        return self._worker(settings.name or command.name, command.send)

    def _worker(self, name: str, send: Send, move_seconds: float = MOVE_SECONDS) -> OutputWorker:
        worker = OutputWorker(name, send, self._stale_seconds, move_seconds)
        return self._cleanup.enter_context(closing(worker))


def _gets(output: Output, message: Message) -> bool:
    if message.kind == "gesture":
        return output.gets_gesture(message.name)
    return output.gets_control(message.name) if message.kind == "control" else output.gets_states()
