"""A real Home Assistant, with a real broker and the shipped blueprints."""

import time
from contextlib import closing

import pytest

from benchmarks.rendered_controls import dial_scene
from edge_runtime import Control, Event
from edge_runtime.config import Mqtt
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.mqtt.discovery import Device
from edge_runtime.outputs.mqtt.output import MqttOutput
from tests.edge_calibration.studio.harness import camera_showing
from tests.helpers import Running, wait_for

pytestmark = pytest.mark.slow

LIGHT, LAMP, PLAYER = "light.light_light_2", "light.light_light_1", "media_player.walkman"
ODD = "<b>a/#</b> {{ 1 }}"
TOGGLE = [{"action": "light.toggle", "target": {"entity_id": LAMP}}]
AUTOMATIONS = [
    ("dial.yaml", {"dial": "event.hall_dial", "target": LIGHT, "percent_per_turn": 15}),
    ("dial.yaml", {"dial": "event.den_dial", "target": PLAYER}),
    ("gesture.yaml", {"camera": "event.den_gesture", "gesture": "wave", "actions": TOGGLE}),
]


def test_a_rendered_dial_dims_a_light_and_each_camera_is_a_device(home, tmp_path):
    frames = [frame for frame, _ in dial_scene([-4]).frames]
    settings = tmp_path / "run.toml"
    with camera_showing(frames[0]) as hall, camera_showing(frames[0]) as porch:
        settings.write_text(
            f'states = true\n[mqtt]\nurl = "{home.broker.url}"\n'
            f'[cameras.hall]\nsource = "{hall.url}"\ncontrols = ["dial"]\n'
            f'[cameras.porch]\nsource = "{porch.url}"\nwake = "wave"\n'
        )
        with Running("--config", settings) as running:
            for entity in ("hall_motion", "porch_motion", "porch_awake"):
                home.wait(f"binary_sensor.{entity}", "off")
            home.wait("event.hall_dial", "unknown")
            home.call("light.turn_on", LIGHT, brightness_pct=100)
            hall.perform(frames)
            home.wait("event.hall_dial", "end", "event_type")
            turns = home.get("event.hall_dial", "value")
            assert turns == pytest.approx(-4, abs=1.5)
            home.wait(LIGHT, pytest.approx(2.55 * (100 + 15 * turns), abs=2), "brightness")
            assert home.get("event.porch_dial") is None

            home.call("number.set_value", "number.hall_wave_sensitivity", value=12)
            home.wait("number.hall_wave_sensitivity", "12")
            wait_for(lambda: running.said("hall: wave fires at 0.88"))
            assert home.get("number.porch_wave_sensitivity") not in (None, "unknown", "12")
            home.call("switch.turn_off", "switch.porch_recognition")
            home.wait("switch.porch_recognition", "off")
            assert home.get("switch.hall_recognition") == "on"
        home.wait("event.hall_dial", "unavailable")


def test_the_blueprints_act_once_and_a_volume_turns_back_at_once_from_its_limit(home):
    def turn(phase, turns, volume):
        den.send(Message(Control("dial", phase, turns, 0)))
        home.wait("event.den_dial", turns, "value")
        home.wait(PLAYER, volume, "volume_level")

    def show(gesture):
        den.send(Message(Event(gesture, 0.9, 0, 1, 1)))
        home.wait("event.den_gesture", gesture, "event_type")

    with closing(MqttOutput(Mqtt(home.broker.url, name="den"))) as den:
        den.describe(Device(("wave", ODD), ("dial", "slider"), ("motion",), {ODD: 0.6}))
        assert den.start()
        den.set_camera(True)
        home.wait("event.den_dial", "unknown")
        home.wait("number.den_b_a_b_1_sensitivity", "40")
        home.call("media_player.volume_set", PLAYER, volume_level=0.5)
        for step in (("start", 0, 0.5), ("move", 1, 0.7), ("move", 9, 1), ("end", 8.5, 0.9)):
            turn(*step)
        for step in (("start", 0, 0.9), ("move", -2, 0.5)):
            turn(*step)
        den.send(Message(Control("slider", "move", (0.25, -0.5), 0)))
        home.wait("event.den_slider", [0.25, -0.5], "value")

        show(ODD)
        assert home.get(LAMP) == "off"
        show("wave")
        home.wait(LAMP, "on")
        for works, state in ((False, "unavailable"), (True, "off")):
            den.set_camera(works)
            home.wait("binary_sensor.den_motion", state)
        time.sleep(1)
        assert (home.get(LAMP), home.get(PLAYER, "volume_level")) == ("on", 0.5)

        den.describe(Device(("wave",)))
        home.wait("event.den_dial", None)
