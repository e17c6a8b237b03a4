import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_runtime.cli.options import source_of
from edge_runtime.config import load_config
from edge_runtime.support.errors import GestureError
from edge_runtime.support.label_folders import folder_label, folder_name
from edge_runtime.support.urls import public_name
from tests.helpers import program

CLEAN = """source = "clip.mp4"
cooldown_seconds = 2
masks = [[0, 0, 0.5, 0.5]]
[mqtt]
url = "mqtt://broker"
password = "hunter2"
[[command]]
run = ["true"]
"""


def loaded(tmp_path, text, **flags):
    (tmp_path / "run.toml").write_bytes(text.encode())
    return load_config(tmp_path / "run.toml", flags)


def test_paths_start_from_the_file_and_flags_win(tmp_path):
    assert loaded(tmp_path, CLEAN).source == str(tmp_path / "clip.mp4")
    config = loaded(tmp_path, CLEAN, camera=0, cooldown_seconds=0.0, mqtt="mqtt://other", masks=())
    assert (config.source, config.camera, config.cooldown_seconds) == (None, 0, 0)
    assert (config.mqtt.url, config.mqtt.password) == ("mqtt://other", "hunter2")
    assert config.masks == ((0, 0, 0.5, 0.5),)
    assert "hunter2" not in repr(config)


@pytest.mark.parametrize(
    ("variables", "flag", "login"),
    [
        ({}, "mqtt://you:p%40ss@other", ("you", "p@ss")),
        ({"MQTT_PASSWORD": "kept"}, None, ("me", "kept")),
        ({"MQTT_PASSWORD": "kept"}, "mqtt://you@other", ("you", "kept")),
        ({"MQTT_USERNAME": "she", "MQTT_PASSWORD": "kept"}, "mqtt://you:x@other", ("you", "x")),
        ({"MQTT": "mqtt://she:kept@other"}, None, ("she", "kept")),
    ],
)
def test_a_flags_login_beats_the_environments_and_that_the_files(
    tmp_path, monkeypatch, variables, flag, login
):
    for name, value in variables.items():
        monkeypatch.setenv(f"EDGE_GESTURE_{name}", value)
    mqtt = loaded(tmp_path, CLEAN.replace("[mqtt]", '[mqtt]\nusername = "me"'), mqtt=flag).mqtt
    assert (mqtt.username, mqtt.password) == login


def test_addresses_and_the_token_come_from_the_environment_too(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGE_GESTURE_SOURCE", "rtsp://me:x@cam/1")
    monkeypatch.setenv("EDGE_GESTURE_WEBHOOK", "http://hub/hook")
    monkeypatch.setenv("EDGE_GESTURE_PREVIEW_TOKEN", "0123456789ab")
    config = loaded(tmp_path, CLEAN, preview=True)
    assert (config.source, config.preview.token) == ("rtsp://me:x@cam/1", "0123456789ab")
    assert [hook.url for hook in config.webhook] == ["http://hub/hook"]
    config = loaded(tmp_path, CLEAN, camera=1)
    assert (config.camera, config.source, config.preview) == (1, None, None)


@pytest.mark.parametrize("camera", [2, "/dev/v4l/by-id/usb-cam-video-index0"])
def test_a_cameras_settings_reach_the_source(tmp_path, camera):
    text = f"camera = {camera!r}\nca_file = 'ca.pem'\nlens_position = 2"
    make = "req -x509 -newkey ed25519 -nodes -keyout key -out ca.pem -subj /CN=home"
    subprocess.run([program("openssl"), *make.split()], cwd=tmp_path, check=True)
    source = source_of(loaded(tmp_path, text))
    assert (source.place, source.fps) == (camera, None)
    assert (source.ca_file, source.lens_position) == (tmp_path / "ca.pem", 2)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("cooldown_seconds", "Cooldown-Seconds").replace("[mqtt]", "[MQTT]"),
        CLEAN.replace("[[command]]", "[command]"),
    ],
)
def test_other_ways_of_writing_it(tmp_path, text):
    assert loaded(tmp_path, text) == loaded(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("password", "pasword", "mqtt.pasword is not a setting. Did you mean password"),
        ("= 2", '= "2"', "cooldown_seconds must be a number"),
        ('"hunter2"', '["hunter2"]', "mqtt.password must be text"),
        ('source = "clip.mp4"', "model = 3", "model must be a path"),
        ('source = "clip.mp4"', 'mirror = "yes"', "mirror must be true or false, without quotes"),
        ('source = "clip.mp4"', "preview = true", "preview is a section"),
        ("= 2", "= nan", "cooldown_seconds must be a number"),
        ("= 2", "= -2", "cooldown_seconds cannot be negative"),
        ('["true"]', '"true"', "command.run must be a list"),
        ("0, 0, 0.5, 0.5", "0, 0", "masks must be .*a list of 4"),
        ('url = "mqtt://broker"', "", "mqtt.url is missing"),
        ("mqtt://broker", "mqtt://me:hunter2/x@broker", "mqtt.url: .*%2F"),
        ('"hunter2"', "hunter2", "line 6"),
        ("clip.mp4", r"clip\u0000.mp4", "source holds a NUL"),
        ('source = "clip.mp4"', r'model = "~\u0000"', "model holds a NUL"),
        ('"true"', r'"true", "\u0000"', "command.run holds a NUL"),
        ("= 2", "= " + "9" * 400, "cooldown_seconds must be a number"),
        ("mqtt://broker", "mqtt://home..local", "mqtt.url: the address"),
        ('run = ["true"]', 'run = ["true"]\nmirror = true', "above the first"),
    ],
)
def test_a_mistake_names_its_key_and_never_the_password(tmp_path, old, new, message):
    with pytest.raises(GestureError, match=f"run.toml: .*{message}") as caught:
        loaded(tmp_path, CLEAN.replace(old, new))
    assert "hunter2" not in str(caught.value).replace(str(tmp_path), "")


@given(
    st.text("QZ@/:?#", max_size=8),
    st.sampled_from(["rtsp://me:{}@cam/1", "http://cam/video?pass={}", "rtsp://cam/password={}"]),
)
def test_no_part_of_a_password_is_in_an_addresss_public_name(password, url):
    assert not set(public_name(url.format(password))) & set("QZ")


@given(st.text(min_size=1))
def test_any_label_makes_one_visible_folder_and_comes_back(label):
    name = folder_name(label)
    assert not name.startswith(".")
    assert not set(name) & set("/\\:\0")
    assert folder_label(name) == label
