"""A settings file with several cameras, and which output gets what."""

import pytest

from edge_runtime import GestureError
from edge_runtime.config import Preview, load_config, load_configs

HOME = """source = "rtsp://hall/1"
cooldown_seconds = 2
thresholds.wave = 0.7
[mqtt]
url = "mqtt://broker"
password = "hunter2"
[[command]]
run = ["log"]

[cameras.hall]
thresholds.palm = 0.8
mqtt.gestures = ["wave"]
[[cameras.hall.command]]
run = ["lamp"]

[cameras."Küche 2"]
camera = 1
cooldown_seconds = 0
mqtt.url = "mqtt://elsewhere"
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "home.toml").write_text(HOME, "utf-8")
    return tmp_path / "home.toml"


def test_each_camera_has_the_general_settings_and_its_own(file):
    hall, kitchen = load_configs(file, {"json": True})
    assert (hall.name, hall.source, hall.cooldown_seconds) == ("hall", "rtsp://hall/1", 2)
    assert hall.thresholds == {"wave": 0.7, "palm": 0.8}
    assert (hall.mqtt.password, hall.mqtt.gestures) == ("hunter2", ("wave",))
    assert [command.run for command in hall.command] == [("log",), ("lamp",)]
    assert (kitchen.name, kitchen.camera, kitchen.source) == ("Küche 2", 1, None)
    assert (kitchen.cooldown_seconds, kitchen.thresholds) == (0, {"wave": 0.7})
    assert kitchen.mqtt.password is None, "another broker must not get the login"
    assert hall.json
    assert kitchen.json


def test_the_camera_flag_chooses_one_by_its_name(file, monkeypatch):
    assert load_config(file, {"camera": "Küche 2"}).camera == 1
    assert load_config(file, {"camera": "hall", "source": "a.mp4"}).source == "a.mp4"
    with pytest.raises(GestureError, match="--camera one of their names: hall, Küche 2"):
        load_config(file, {})
    for flags in ({"camera": "hal"}, {"camera": 0}, {"source": "a.mp4"}):
        with pytest.raises(GestureError, match="one of their names"):
            load_configs(file, flags)
    monkeypatch.setenv("EDGE_GESTURE_SOURCE", "rtsp://one/1")
    with pytest.raises(GestureError, match="EDGE_GESTURE_SOURCE"):
        load_configs(file, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[cameras]]\ncamera = 0", r"like \[cameras.hall\]"),
        ("[cameras]\ncamera = 0", r"like \[cameras.hall\]"),
        ("[camera.hall]\nrotate = 90", r"like \[cameras.hall\]"),
        ("[cameras.a]\nrotat = 90", "cameras.a: rotat is not a setting. Did you mean rotate"),
        ("[cameras.a.preview]", "cameras.a: preview is for every camera"),
        ("[cameras.a]\nname = 'b'", "heading gives its name"),
        ("name = 'b'\n[cameras.a]", "name cannot be a general setting"),
        ('[cameras."a\\nb"]', "on one line"),
        ("[cameras.a]\n[cameras.a]", "twice"),
        ("[cameras.a.mqtt]\nname = 'x'", "cameras.a: mqtt.url is missing"),
        ("".join(f"[cameras.c{number}]\n" for number in range(65)), "may be 64 cameras"),
    ],
)
def test_a_mistake_is_named(file, text, message):
    file.write_text(text)
    with pytest.raises(GestureError, match=f"home.toml: .*{message}"):
        load_configs(file, {})


@pytest.mark.parametrize(
    ("text", "flags", "gets"),
    [
        ("", {}, "wave palm"),
        ("gestures = ['wave']", {}, "wave"),
        ("controls = ['dial']", {}, "dial"),
        ("states = true\ngestures = ['palm']", {}, "palm states"),
        ("everything = true", {}, "wave palm dial slider states"),
        ("everything = true\nenabled = false", {}, ""),
        ("", {"command": (("say", "{gesture}"),)}, "wave palm dial slider states"),
        ("", {"command": (("set", "{value}"),)}, "dial slider states"),
    ],
)
def test_an_output_gets_only_what_it_asks_for(file, text, flags, gets):
    file.write_text(
        f"controls = ['dial', 'slider']\nstates = true\n[[command]]\nrun = ['x']\n{text}"
    )
    (command,) = load_config(file, flags).command
    found = [*filter(command.gets_gesture, ("wave", "palm"))]
    found += [
        *filter(command.gets_control, ("dial", "slider")),
        *["states"] * command.gets_states(),
    ]
    assert found == gets.split()


def test_an_origin_is_kept_as_a_browser_sends_it():
    written = "http://LocalHost:8080/", "https://mirror.local:443", "http://[::1]:80"
    sent = "http://localhost:8080", "https://mirror.local", "http://[::1]"
    assert Preview(origins=written).origins == sent


@pytest.mark.parametrize(
    "origin", ["*", "null", "localhost:8080", "file:///a.html", "http://*.home", "http://a/b.html"]
)
def test_what_is_not_one_origin_is_refused(origin):
    with pytest.raises(GestureError, match=r"preview\.origins: give each site"):
        Preview(origins=(origin,))
