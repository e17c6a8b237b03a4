"""One camera's MQTT topics."""

import hashlib
import re


class Topics:
    def __init__(self, name: str) -> None:
        self.name, self.id = name, topic_level(name)
        self._base = f"edge-gesture/{self.id}"
        self.event, self.availability = self.of("event"), self.of("availability")
        self.switch_state, self.switch_command = self.of("recognition"), self.of("recognition/set")
        self.sensitivity_commands = self.of("sensitivity/+/set")
        self.node = f"edge_gesture_{self.id}"

    def of(self, subject: str) -> str:
        """Such as a control or a state."""
        return f"{self._base}/{subject}"

    def sensitivity(self, gesture: str) -> str:
        return self.of(f"sensitivity/{topic_level(gesture)}")

    def config(self, prefix: str, platform: str, entity: str) -> str:
        """Where Home Assistant looks for an entity."""
        return f"{prefix}/{platform}/{self.node}/{entity}/config"


def topic_level(name: str) -> str:
    """`name` in the characters that Home Assistant allows. Two names never give the same."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:48]
    return plain if plain == name else f"{plain}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"
