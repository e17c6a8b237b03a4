import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_calibration.studio.storage.settings_file import SettingsFile
from edge_runtime import GestureError
from edge_runtime.config import load_config, load_configs

WRITTEN = """# The hall
model = "mine.tflite"  # from March
masks = [
  [0, 0, 0.5, 0.5],  # the television
]

# Ask Ann for the password
[mqtt]
url = "mqtt://broker"
password = "hunter2"

[thresholds]
wave = 0.7  # the cat

[[command]]
gestures = ["wave"]  # only this
run = ["true"]
"""
EDITS = {
    ("model",): None,
    ("region",): (0.1, 0.1, 0.5, 0.5),
    ("masks",): ((0, 0, 0.5, 0.5), (0.5, 0.5, 0.1, 0.1)),
    ("thresholds", "wave"): 0.8,
    ("thresholds", "Swipe-up"): 0.4,
    ("mqtt", "enabled"): False,
    ("command", 0, "gestures"): ("wave", "push"),
}
INLINE = """mqtt.url = "mqtt://broker"
mqtt.password = "hunter2"
thresholds = {wave = 0.7}
command = [{run = ["true"]}]
"""


@pytest.mark.parametrize(
    "text",
    [
        WRITTEN,
        "\ufeff" + WRITTEN.replace("\n", "\r\n"),
        WRITTEN.replace("masks", "Masks").replace("[mqtt]", "[MQTT]"),
        WRITTEN.replace("[[command]]", "[command]").rstrip(),
        INLINE,
    ],
)
def test_an_edit_keeps_the_comments_and_the_other_keys_however_they_are_written(tmp_path, text):
    (path := tmp_path / "run.toml").write_bytes(text.encode())
    path.chmod(0o640)
    before = load_config(path, {})
    SettingsFile(path, {}).edit(EDITS)
    assert load_config(path, {}) == replace(
        before,
        model=None,
        region=EDITS["region",],
        masks=EDITS["masks",],
        thresholds={"wave": 0.8, "Swipe-up": 0.4},
        mqtt=replace(before.mqtt, enabled=False),
        command=(replace(before.command[0], gestures=("wave", "push")),),
    )
    after = path.read_bytes().decode()
    assert set(re.findall("#.*", after)) == set(re.findall("#.*", text))
    assert after.count("\r\n") == ("\r\n" in text) * after.count("\n")
    assert path.stat().st_mode & 0o777 == 0o640


def test_plain_flags_are_saved_where_the_file_is_silent_and_secrets_never(tmp_path):
    (path := tmp_path / "run.toml").write_text("rotate = 90")
    flags = {"camera": 0, "rotate": 180, "mirror": True, "json": False, "thresholds": {"wave": 0.6}}
    secrets = {"source": "rtsp://cam/hunter2", "mqtt": "mqtt://me:hunter2@broker"}
    secrets |= {"webhook": ("http://hub/hunter2",), "command": ("curl hunter2",)}
    settings = SettingsFile(path, flags | secrets)
    settings.edit({})
    config = load_config(path, {})
    assert (config.camera, config.rotate, config.mirror) == (0, 90, True)
    assert config.thresholds == {"wave": 0.6}
    assert "hunter2" not in path.read_text()
    assert settings.differences(load_config(path, flags)) == ["rotate"]


def test_a_link_stays_a_link_and_a_broken_file_is_left_alone(tmp_path):
    (real := tmp_path / "real.toml").write_text("")
    (link := tmp_path / "link.toml").symlink_to(real)
    SettingsFile(link, {}).edit({("rotate",): 90})
    assert link.is_symlink()
    assert load_config(real, {}).rotate == 90
    real.write_text("rotate = ")
    with pytest.raises(GestureError, match=r"link\.toml"):
        SettingsFile(link, {}).edit({("rotate",): 180})
    assert real.read_text() == "rotate = "


@given(st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs"]), min_size=1))
def test_any_name_stays_a_name(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("names") / "run.toml"
    SettingsFile(path, {}).edit({("thresholds", name): 0.5, ("gestures",): (name,)})
    config = load_config(path, {})
    assert (config.thresholds, config.gestures) == ({name: 0.5}, (name,))


@pytest.mark.parametrize(
    "text",
    [
        "[Cameras.a]\nrotate = 90\n[Cameras.b]\n",
        "[cameras.a]\nrotate = 90\n[cameras.b]\n[cameras.a.thresholds]\npalm = 0.5",
        "[cameras.a]\nthresholds.palm = 0.5\nrotate = 90\n[cameras.b]",
        "[ cameras . 'a' . thresholds ]\npalm = 0.5\n[cameras.b]",
    ],
)
def test_an_edit_reaches_one_camera_however_its_section_is_written(tmp_path, text):
    (path := tmp_path / "run.toml").write_text(text)
    a, b = load_configs(path, {"json": True})
    edits = {("thresholds", "wave"): 0.8, ("controls",): ("dial",)}
    SettingsFile(path, {"camera": "a", "json": True}).edit(edits)
    changed = replace(a, thresholds=a.thresholds | {"wave": 0.8}, controls=("dial",))
    assert load_configs(path, {}) == [changed, b]


@pytest.mark.parametrize("text", ["cameras.a.rotate = 90", "[cameras]\na = {rotate = 90}"])
def test_a_camera_without_a_heading_is_left_alone(tmp_path, text):
    (path := tmp_path / "run.toml").write_text(text)
    with pytest.raises(GestureError, match=r"below \[cameras\.a\]"):
        SettingsFile(path, {}).edit({("thresholds", "wave"): 0.8})
    assert path.read_text() == text
