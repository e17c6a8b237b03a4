"""Events to an MQTT broker, with availability and a switch that pauses recognition."""

import json
import logging
import socket
import threading
from collections.abc import Collection
from typing import Any
from uuid import uuid4

from paho.mqtt.client import Client, MQTTMessage

from edge_runtime.config import Mqtt
from edge_runtime.outputs.mqtt.broker import Broker
from edge_runtime.outputs.mqtt.discovery import BIRTH_TOPIC, Topics, discovery_messages
from edge_runtime.outputs.mqtt.pause import Pause
from edge_runtime.outputs.worker import event_json
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)


class MqttOutput(Broker):
    """Runs that share a name are one device: each sends its events, and one switch pauses all."""

    def __init__(self, settings: Mqtt, gestures: Collection[str]) -> None:
        self._topics = Topics(settings.name or socket.gethostname())
        # A broker evicts a client when another connects with the same id.
        super().__init__(settings, f"edge-gesture-{self._topics.id}-{uuid4().hex[:8]}")
        self._prefix, self._gestures = settings.discovery_prefix, list(gestures)
        self._pause = Pause(f"{self._topics.id}-{self.name.partition('://')[2]}")
        self._camera_works, self._publishing = False, threading.Lock()
        self.client.will_set(self._topics.availability, "offline", retain=True)
        self.client.on_message = self._on_message

    @property
    def paused(self) -> bool:
        return self._pause.on

    def send(self, event: Event) -> None:
        """At most once, and never retained: an event is of no use later."""
        if not self.answers():
            raise GestureError(self.trouble)
        self.client.publish(self._topics.event, event_json(event, event_type=event.gesture))

    def set_camera(self, works: bool) -> None:
        self._camera_works = works
        self._publish_state()

    def set_gestures(self, gestures: Collection[str]) -> None:
        """Tell Home Assistant, which ignores any gesture that it has not been told of."""
        self._gestures = list(gestures)
        self._announce()

    def connected(self) -> None:
        topics = [self._topics.switch_command, self._topics.availability]
        if self._prefix:
            topics += [self._topics.event_config(self._prefix)]
            topics += {BIRTH_TOPIC, f"{self._prefix}/status"}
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
                self._publish_state()
        elif topic == self._topics.availability:
            # It comes from another run of this name, or is the will of an earlier connection.
            if payload == b"offline" and self._camera_works:
                self._publish_state()
        elif topic == self._topics.event_config(self._prefix):
            if not message.retain:
                self._share_gestures(payload)
        elif payload == b"online":
            self._announce()

    def _share_gestures(self, config: bytes) -> None:
        """Home Assistant ignores a gesture that the latest announcement left out."""
        try:
            theirs = [str(name) for name in json.loads(config)["event_types"]]
        except (ValueError, LookupError, TypeError):
            return
        if missing := [name for name in self._gestures if name not in theirs]:
            log.warning(
                "Another run is also named %s, so the two are one device. "
                "To tell them apart, give each its own mqtt.name.",
                self._topics.name,
            )
            self._gestures = theirs + missing
            self._announce()

    def _announce(self) -> None:
        if self._prefix:
            messages = discovery_messages(self._topics, self._prefix, self._gestures)
            for topic, fields in messages.items():
                self.client.publish(topic, json.dumps(fields), retain=True)
        self._publish_state()

    def _publish_state(self) -> None:
        topics, publish = self._topics, self.client.publish
        with self._publishing:  # Two threads call this, and the broker keeps the last word.
            publish(topics.availability, "online" if self._camera_works else "offline", retain=True)
            publish(topics.switch_state, "OFF" if self.paused else "ON", retain=True)
