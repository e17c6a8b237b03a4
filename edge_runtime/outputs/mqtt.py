"""Events to an MQTT broker, with availability and a switch that pauses recognition."""

import json
import logging
import socket
import ssl
import threading
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from edge_runtime.config import Mqtt
from edge_runtime.errors import GestureError, about
from edge_runtime.outputs.discovery import Topics, discovery_messages
from edge_runtime.outputs.outlet import event_json
from edge_runtime.spotter import Event
from edge_runtime.urls import public_name

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 10
ANSWER_SECONDS = 2.0


class Broker:
    """A connection that keeps itself up. A login or certificate that fails at once is an error."""

    def __init__(self, settings: Mqtt, client_id: str = "") -> None:
        self.name = public_name(settings.url)
        self._address = address = urlsplit(settings.url)
        self.client = Client(CallbackAPIVersion.VERSION2, client_id)
        self.client.connect_timeout = ANSWER_SECONDS
        self.client.reconnect_delay_set(1, 2)
        if username := settings.username or unquote(address.username or ""):
            self.client.username_pw_set(
                username, settings.password or unquote(address.password or "")
            )
        if address.scheme == "mqtts":
            with about("mqtt.ca_file"):
                self.client.tls_set_context(ssl.create_default_context(cafile=settings.ca_file))
        self._answered = threading.Event()
        self._refusal: str | None = None
        self.client.on_connect, self.client.on_disconnect = self._on_connect, self._on_disconnect
        self.client.on_unsubscribe = lambda *_: self._answered.set()
        self._was_up = False

    def start(self) -> bool:
        """Whether the broker answered. If not, it is tried again until it does."""
        port = self._address.port or (8883 if self._address.scheme == "mqtts" else 1883)
        place = str(self._address.hostname), port, KEEPALIVE_SECONDS
        try:
            self.client.connect(*place)
        except ssl.SSLError as error:
            raise GestureError(
                f"{self.name}: TLS failed ({error.reason}). Check the port and mqtt.ca_file."
            ) from None
        except OSError:
            self.client.connect_async(*place)
        self.client.loop_start()
        self._answered.wait(ANSWER_SECONDS)
        if self._refusal:
            self.close()
            raise GestureError(
                f"{self.name}: it refused us ({self._refusal}). Check the user and the password."
            )
        return self.client.is_connected()

    def answers(self) -> bool:
        """Whether the broker is there now. A frozen one would pass an event on as it woke."""
        self._answered.clear()
        sent = self.client.is_connected() and not self.client.unsubscribe("edge-gesture/probe")[0]
        return sent and self._answered.wait(ANSWER_SECONDS)

    def connected(self) -> None:
        """Called on the client's thread after every connection."""

    def close(self) -> None:
        self._was_up = False
        self.client.disconnect()
        self.client.loop_stop()

    def _on_connect(self, _client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        self._refusal = str(reason) if reason.is_failure else None
        if not self._refusal:
            log.info("Connected to %s.", self.name)
            self._was_up = True
            self.connected()
        self._answered.set()

    def _on_disconnect(self, *_: Any) -> None:
        if self._was_up:
            log.warning("Lost %s. Reconnecting.", self.name)
        self._was_up = False


class MqttOutput(Broker):
    def __init__(self, settings: Mqtt, gestures: Collection[str]) -> None:
        self._topics = Topics(settings.name or socket.gethostname())
        super().__init__(settings, f"edge-gesture-{self._topics.id}")
        self._prefix, self._gestures = settings.discovery_prefix, gestures
        self.paused = self._camera_works = False
        self.client.will_set(self._topics.availability, "offline", retain=True)
        self.client.on_message = self._on_message

    def send(self, event: Event) -> None:
        """At most once, and never retained: an event is of no use later."""
        if not self.answers():
            raise GestureError("the broker is not answering.")
        self.client.publish(self._topics.event, event_json(event, event_type=event.gesture))

    def set_camera(self, works: bool) -> None:
        self._camera_works = works
        self._publish_state()

    def connected(self) -> None:
        self.client.subscribe(self._topics.switch_command)
        if self._prefix:
            self.client.subscribe(f"{self._prefix}/status")
        self._announce()

    def close(self) -> None:
        self.set_camera(False)
        super().close()

    def _on_message(self, _client: Client, _: Any, message: MQTTMessage) -> None:
        if message.topic != self._topics.switch_command:
            if message.payload == b"online":
                self._announce()
        elif message.payload.upper() in (b"ON", b"OFF"):
            self.paused = message.payload.upper() == b"OFF"
            self._publish_state()

    def _announce(self) -> None:
        if self._prefix:
            messages = discovery_messages(self._topics, self._prefix, self._gestures)
            for topic, fields in messages.items():
                self.client.publish(topic, json.dumps(fields), retain=True)
        self._publish_state()

    def _publish_state(self) -> None:
        topics, publish = self._topics, self.client.publish
        publish(topics.availability, "online" if self._camera_works else "offline", retain=True)
        publish(topics.switch_state, "OFF" if self.paused else "ON", retain=True)
