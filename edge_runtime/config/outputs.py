"""The settings of each output, and which reports it gets."""

from dataclasses import dataclass, field
from pathlib import Path

from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.urls import split_url


@dataclass(frozen=True, kw_only=True)
class Output:
    """It gets only what it lists. One that lists nothing gets every gesture."""

    gestures: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    states: bool = False
    everything: bool = False
    """It gets every control and state that is on, as well as its gestures."""
    enabled: bool = True
    name: str | None = None

    def gets_gesture(self, gesture: str) -> bool:
        gets_all = self.everything or not (self.controls or self.states)
        return self.enabled and (gesture in self.gestures if self.gestures else gets_all)

    def gets_control(self, control: str) -> bool:
        return self.enabled and (self.everything or control in self.controls)

    def gets_states(self) -> bool:
        return self.enabled and (self.everything or self.states)


@dataclass(frozen=True)
class Mqtt(Output):
    """Its `name` is the camera's in topics and in Home Assistant."""

    url: str = field(repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    discovery_prefix: str = "homeassistant"
    everything: bool = field(default=True, kw_only=True)
    """Each control and state has a topic of its own, so none can be taken for a gesture."""

    def __post_init__(self) -> None:
        with error_context("mqtt.url"):
            if split_url(self.url, "mqtt", "mqtts").scheme == "mqtt" and self.ca_file:
                raise GestureError("with ca_file it must start with mqtts://.")
        if set(self.discovery_prefix) & set("#+"):
            raise GestureError("mqtt.discovery_prefix cannot hold # or +. Remove them.")


@dataclass(frozen=True)
class Webhook(Output):
    url: str = field(repr=False)

    def __post_init__(self) -> None:
        with error_context("webhook.url"):
            split_url(self.url, "http", "https")


@dataclass(frozen=True)
class Command(Output):
    run: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.run:
            raise GestureError('command.run is empty. Write it like ["mpc", "next"].')
