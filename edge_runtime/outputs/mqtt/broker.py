"""A connection to an MQTT broker that keeps itself up, and says why when it cannot."""

import logging
import ssl
import sys
import threading
from typing import Any
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from edge_runtime.config import Mqtt
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.tls import tls_context
from edge_runtime.support.urls import public_name

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 10
ANSWER_SECONDS = 2.0
_SILENT = "it is not answering."
_LOGIN_REFUSALS = ("Bad user name or password", "Not authorized")
_DATE_ERRORS = (9, 10)
"""OpenSSL's "not yet valid" and "expired". A board with no clock battery starts in the past."""


class Broker:
    def __init__(self, settings: Mqtt, client_id: str = "") -> None:
        self.name = public_name(settings.url)
        self.trouble = _SILENT
        """Why it does not answer, when it does not."""
        self._address = address = urlsplit(settings.url)
        self.client = Client(CallbackAPIVersion.VERSION2, client_id)
        self.client.connect_timeout = ANSWER_SECONDS
        self.client.reconnect_delay_set(1, 2)
        if username := settings.username or unquote(address.username or ""):
            self.client.username_pw_set(
                username, settings.password or unquote(address.password or "")
            )
        if address.scheme == "mqtts":
            with error_context("mqtt.ca_file"):
                self.client.tls_set_context(tls_context(settings.ca_file))
        self._greeted, self._answered = threading.Event(), threading.Event()
        self._started = self._was_up = self._misconfigured = False
        self.client.on_connect, self.client.on_disconnect = self._on_connect, self._on_disconnect
        self.client.on_connect_fail = lambda *_: self._on_error(sys.exc_info()[1])
        self.client.on_unsubscribe = lambda *_: self._answered.set()

    def start(self) -> bool:
        """Whether the broker took us. If not, it is tried again until it does.

        A login or a certificate that is refused at this first try is an error.
        """
        port = self._address.port or (8883 if self._address.scheme == "mqtts" else 1883)
        place = str(self._address.hostname), port, KEEPALIVE_SECONDS
        try:
            self.client.connect(*place)
        except OSError as error:
            self._on_error(error)
            self.client.connect_async(*place)
        self.client.loop_start()
        self._greeted.wait(ANSWER_SECONDS)
        if self._misconfigured:
            self.close()
            raise GestureError(f"{self.name}: {self.trouble}")
        self._started = True
        return self.answers()  # By then, what it retains for our subscriptions has arrived.

    def answers(self) -> bool:
        """Whether the broker is there now. A frozen one would pass an event on as it woke."""
        self._answered.clear()
        sent = self.client.is_connected() and not self.client.unsubscribe("edge-gesture/probe")[0]
        return sent and self._answered.wait(ANSWER_SECONDS)

    def connected(self) -> None:
        """Called on the client's thread after every connection."""

    def close(self) -> None:
        self._started = self._was_up = False
        self.client.disconnect()
        self.client.loop_stop()

    def _on_connect(self, _client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        if str(reason) in _LOGIN_REFUSALS:
            self._failed(
                f"it refused our login ({reason}). Check the user and the password.",
                misconfigured=True,
            )
        elif reason.is_failure:
            self._failed(f"it turned us away ({reason}).")
        else:
            log.info("Connected to %s.", self.name)
            self.trouble, self._was_up = _SILENT, True
            self.connected()
            self._greeted.set()

    def _on_error(self, error: BaseException | None) -> None:
        if not isinstance(error, ssl.SSLError):
            self._failed(_SILENT)
        elif not isinstance(error, ssl.SSLCertVerificationError):
            self._failed(
                f"TLS failed ({error.reason or 'cut short'}). If it lasts, check the port."
            )
        elif error.verify_code in _DATE_ERRORS:
            self._failed(f"TLS failed ({error.verify_message}). Check this device's clock.")
        else:
            self._failed(
                f"TLS failed ({error.verify_message}). Check the host's name and mqtt.ca_file.",
                misconfigured=True,
            )

    def _failed(self, trouble: str, misconfigured: bool = False) -> None:
        if self._started and trouble != self.trouble:
            log.warning("%s: %s", self.name, trouble)
        self.trouble, self._misconfigured = trouble, misconfigured
        self._greeted.set()

    def _on_disconnect(self, *_: Any) -> None:
        if self._was_up:
            log.warning("Lost %s. Reconnecting.", self.name)
        self._was_up = False
