"""The messages that introduce a camera to Home Assistant."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, get_args

from edge_runtime.outputs.mqtt.sensitivity import HIGHEST_SENSITIVITY
from edge_runtime.outputs.mqtt.topics import Topics, topic_level
from edge_runtime.recognition.reports import Phase

BIRTH_TOPIC = "homeassistant/status"
"""Home Assistant says "online" here as it starts, whatever its discovery prefix is."""
_CONTROL_ICONS = {"dial": "mdi:knob", "slider": "mdi:gesture-swipe"}
_STATE_LOOKS = {"motion": {"device_class": "motion"}, "awake": {"icon": "mdi:eye"}}


@dataclass(frozen=True)
class Device:
    """What a camera reports to the broker."""

    gestures: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    thresholds: dict[str, float] = field(default_factory=dict)
    """Those that may be set, as the model and the settings give them."""


def discovery_messages(topics: Topics, prefix: str, device: Device) -> dict[str, object]:
    """The configuration of each entity, by topic."""
    release = version("edge-gesture")
    shared = {
        "availability_topic": topics.availability,
        "device": {
            "identifiers": [topics.node],
            "name": topics.name,
            "model": "edge-gesture",
            "sw_version": release,
        },
        "origin": {"name": "edge-gesture", "sw_version": release},
    }
    return {
        topics.config(prefix, platform, key): own | {"unique_id": f"{topics.node}_{key}"} | shared
        for platform, key, own in _entities(topics, device)
    }


def _entities(topics: Topics, device: Device) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each one's platform, key and own fields."""
    gesture = {"name": "Gesture", "state_topic": topics.event, "event_types": device.gestures}
    yield "event", "gesture", gesture
    switch = {
        "name": "Recognition",
        "state_topic": topics.switch_state,
        "command_topic": topics.switch_command,
        # The broker keeps the last command, so one that is sent while we are away arrives.
        "retain": True,
    }
    yield "switch", "recognition", switch
    for name in device.controls:
        own = {"event_types": get_args(Phase), "icon": _CONTROL_ICONS[name]}
        yield "event", name, {"name": name.title(), "state_topic": topics.of(name), **own}
    for name in device.states:
        looks = _STATE_LOOKS[name]
        yield "binary_sensor", name, {"name": name.title(), "state_topic": topics.of(name), **looks}
    for name in device.thresholds:
        number = {
            "name": f"{name} sensitivity",
            "state_topic": topics.sensitivity(name),
            "command_topic": f"{topics.sensitivity(name)}/set",
            "min": 0,
            "max": HIGHEST_SENSITIVITY,
            "unit_of_measurement": "%",
            "entity_category": "config",
        }
        yield "number", f"sensitivity_{topic_level(name)}", number
