"""Reports to an MQTT broker, with availability, a switch that pauses, and sensitivities."""

import json
import logging
import socket
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from uuid import uuid4

from paho.mqtt.client import Client, MQTTMessage

from edge_runtime import State
from edge_runtime.config import Mqtt
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.mqtt.broker import Broker
from edge_runtime.outputs.mqtt.discovery import BIRTH_TOPIC, Device, discovery_messages
from edge_runtime.outputs.mqtt.pause import Pause
from edge_runtime.outputs.mqtt.sensitivity import Sensitivities
from edge_runtime.outputs.mqtt.state_files import state_file
from edge_runtime.outputs.mqtt.topics import Topics
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)


class MqttOutput(Broker):
    """Runs that share a name are one device: each sends its events, and one switch pauses all."""

    def __init__(self, settings: Mqtt) -> None:
        self._topics = topics = Topics(settings.name or socket.gethostname())
        # A broker evicts a client when another connects with the same id.
        super().__init__(settings, f"edge-gesture-{topics.id}-{uuid4().hex[:8]}")
        self.identity = f"{topics.id}-{self.name.partition('://')[2]}"
        """It differs between any two devices."""
        self._pause = Pause(topics.name, state_file(f"paused-{self.identity}"))
        self.sensitivities = Sensitivities(topics.name, state_file(f"sensitivity-{self.identity}"))
        self.on_sensitivity: Callable[[], None] = lambda: None
        """Called on the client's thread when one was set."""
        self._prefix, self._device = settings.discovery_prefix, Device()
        self._announced: dict[str, object] = {}
        self._states: dict[str, bool] = {}
        self._camera_works = False
        self._publishing = threading.RLock()  # The broker keeps the last word of any thread.
        self.client.will_set(topics.availability, "offline", retain=True)
        self.client.on_message = self._on_message

    @property
    def paused(self) -> bool:
        return self._pause.on

    def send(self, message: Message) -> None:
        """A state is retained. Anything else is sent at most once, since it is of no use later."""
        if isinstance(report := message.report, State):
            self._states[report.state] = report.value
            self._publish_state(report.state)
        elif not self.answers():
            raise GestureError(self.trouble)
        else:
            topic = self._topics.of(message.name) if message.phase else self._topics.event
            self.client.publish(topic, message.json(event_type=message.phase or message.name))

    def set_camera(self, works: bool) -> None:
        self._camera_works = works
        self._publish_status()

    def describe(self, device: Device) -> None:
        """Tell Home Assistant, which ignores any gesture that it has not been told of."""
        self.sensitivities.configure(device.thresholds)
        changed, self._device = device != self._device, device
        if changed:
            self._announce()
        else:
            self._publish_sensitivities()

    def connected(self) -> None:
        own = self._topics
        topics = [own.switch_command, own.sensitivity_commands, own.availability]
        if self._prefix:
            topics += [own.config(self._prefix, "+", "+"), *{BIRTH_TOPIC, f"{self._prefix}/status"}]
        for topic in topics:
            self.client.subscribe(topic)
        self._announce()

    def close(self) -> None:
        self.set_camera(False)
        self.answers()  # Closing a socket with unread messages resets it, and may lose our last.
        super().close()

    def _on_message(self, _client: Client, _: Any, message: MQTTMessage) -> None:
        topic, payload = message.topic, bytes(message.payload)
        if topic == self._topics.switch_command:
            if payload.upper() in (b"ON", b"OFF"):
                self._pause.set(payload.upper() == b"OFF")
                self._publish_status()
        elif topic == self._topics.availability:
            # It comes from another run of this name, or is the will of an earlier connection.
            if payload == b"offline" and self._camera_works:
                self._publish_status()
        elif topic.endswith("/set"):
            if not message.retain:  # An old one would overrule the settings for ever.
                self._set_sensitivity(topic, payload)
        elif topic.endswith("/config"):
            self._on_entity(topic, payload, message.retain)
        elif payload == b"online":
            self._announce()

    def _set_sensitivity(self, topic: str, payload: bytes) -> None:
        for gesture in self._device.thresholds:
            if topic == f"{self._topics.sensitivity(gesture)}/set":
                self.sensitivities.set(gesture, payload)
                self.on_sensitivity()
                self._publish_sensitivities()

    def _on_entity(self, topic: str, config: bytes, retained: bool) -> None:
        """A run removes the entities that an earlier one left. One that still runs restores its."""
        if topic not in self._announced:
            if retained:
                self.client.publish(topic, b"", retain=True)
        elif not config:
            self._announce()
        elif topic == self._topics.config(self._prefix, "event", "gesture") and not retained:
            self._share_gestures(config)

    def _share_gestures(self, config: bytes) -> None:
        """Home Assistant ignores a gesture that the latest announcement left out."""
        try:
            theirs = [str(name) for name in json.loads(config)["event_types"]]
        except (ValueError, LookupError, TypeError):
            return
        if missing := [name for name in self._device.gestures if name not in theirs]:
            log.warning(
                "Another run is also named %s, so the two are one device. "
                "To tell them apart, give each its own mqtt.name.",
                self._topics.name,
            )
            self._device = replace(self._device, gestures=(*theirs, *missing))
            self._announce()

    def _announce(self) -> None:
        with self._publishing:
            if self._prefix:
                before = self._announced
                self._announced = discovery_messages(self._topics, self._prefix, self._device)
                for topic in before.keys() - self._announced.keys():
                    self.client.publish(topic, b"", retain=True)
                for topic, fields in self._announced.items():
                    self.client.publish(topic, json.dumps(fields), retain=True)
            for state in self._device.states:
                self._publish_state(state)
            self._publish_sensitivities()
            self._publish_status()

    def _publish_state(self, state: str) -> None:
        with self._publishing:
            payload = "ON" if self._states.get(state) else "OFF"
            self.client.publish(self._topics.of(state), payload, retain=True)

    def _publish_sensitivities(self) -> None:
        with self._publishing:
            for gesture, percent in self.sensitivities.percents().items():
                self.client.publish(self._topics.sensitivity(gesture), percent, retain=True)

    def _publish_status(self) -> None:
        topics, publish = self._topics, self.client.publish
        with self._publishing:
            publish(topics.availability, "online" if self._camera_works else "offline", retain=True)
            publish(topics.switch_state, "OFF" if self.paused else "ON", retain=True)
