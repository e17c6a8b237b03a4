"""This camera's MQTT topics, and the messages that introduce them to Home Assistant."""

import hashlib
import re
from collections.abc import Collection
from importlib.metadata import version

BIRTH_TOPIC = "homeassistant/status"
"""Home Assistant says "online" here as it starts, whatever its discovery prefix is."""


class Topics:
    def __init__(self, name: str) -> None:
        self.name = name
        self.id = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:48]
        if self.id != name:
            self.id += "_" + hashlib.sha256(name.encode()).hexdigest()[:6]
        base = f"edge-gesture/{self.id}"
        self.event, self.availability = f"{base}/event", f"{base}/availability"
        self.switch_state, self.switch_command = f"{base}/recognition", f"{base}/recognition/set"
        self.node = f"edge_gesture_{self.id}"

    def event_config(self, prefix: str) -> str:
        return f"{prefix}/event/{self.node}/gesture/config"


def discovery_messages(topics: Topics, prefix: str, gestures: Collection[str]) -> dict[str, object]:
    """The configuration of an event entity and of a switch, by topic."""
    node, release = topics.node, version("edge-gesture")
    shared = {
        "availability_topic": topics.availability,
        "device": {
            "identifiers": [node],
            "name": topics.name,
            "model": "edge-gesture",
            "sw_version": release,
        },
        "origin": {"name": "edge-gesture", "sw_version": release},
    }
    return {
        topics.event_config(prefix): {
            "name": "Gesture",
            "unique_id": f"{node}_gesture",
            "state_topic": topics.event,
            "event_types": list(gestures),
            **shared,
        },
        f"{prefix}/switch/{node}/recognition/config": {
            "name": "Recognition",
            "unique_id": f"{node}_recognition",
            "state_topic": topics.switch_state,
            "command_topic": topics.switch_command,
            # The broker keeps the last command, so one that is sent while we are away arrives.
            "retain": True,
            **shared,
        },
    }
