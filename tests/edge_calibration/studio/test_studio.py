"""The studio through its requests."""

import json
import os
import shlex
import sys
import time
from types import SimpleNamespace

import ifaddr
import numpy as np
import pytest

from edge_calibration.data.dataset import load_clips
from edge_calibration.studio.web.invitation import invite
from edge_runtime.config import load_config
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources import read_recording
from tests.edge_calibration.studio.harness import FPS, Studio, camera_showing, circles
from tests.edge_runtime.servers import Listener, Mosquitto
from tests.helpers import SAMPLE, ffmpeg, gestures_in, ok, refused, wait_for

CHANGES = ["name", "record", "room", "import", "delete", "mark", "stop", "teach", "back",
           "threshold", "gesture", "control", "areas", "route", "test"]  # fmt: skip
NOTE = [sys.executable, "-c", "import sys; print(sys.argv[2], file=open(sys.argv[1], 'a'))"]


def film_of(path, performances):
    frames = [frame for performance in performances for frame in performance]
    write_clip(path, ((frame, number / FPS) for number, frame in enumerate(frames)), FPS)
    return path


@pytest.fixture(scope="module")
def swipe():
    return [frame[::2, ::2].copy() for frame, _ in read_recording(SAMPLE, 0, 3.4)]


@pytest.fixture(scope="module")
def home(tmp_path_factory, swipe):
    """One studio for several tests, with a broker, two commands and secrets of every kind."""
    folder = tmp_path_factory.mktemp("home")
    settings, noted = folder / "home.toml", folder / "noted"
    settings.write_text(
        "# Our hall\n[[command]] # the lamp\n"
        f"run = {json.dumps([*NOTE, str(noted), '{gesture}', 'hunter3'])}\n"
        "[[command]]\nname = 'broken'\ngestures = ['wave']\nrun = ['false']\n"
    )
    with Mosquitto(folder) as broker, camera_showing(swipe[0]) as camera:
        secrets = {"EDGE_GESTURE_MQTT": broker.url.replace("://", "://me:hunter4@")}
        flags = "--config", settings, "--source", camera.url, "--threshold", "wave=0.6"
        with Studio(folder / "data", *flags, env=os.environ | secrets) as studio:
            yield SimpleNamespace(**locals())


def test_nothing_is_shown_or_changed_without_the_token_or_for_another_site(home):
    studio = home.studio
    requests = [("GET", "/"), ("GET", "/api/live"), ("PUT", "/api/upload")]
    for method, path in [*requests, *(("POST", f"/api/{name}") for name in CHANGES)]:
        for headers in (
            {"Cookie": ""},
            {"Cookie": "edge-gesture-studio-0=wrong"},
            {"Origin": "http://127.0.0.1:1"},
            {"Sec_Fetch_Site": "same-site"},
        ):
            assert studio.request(method, path, "{}", **headers)[0] == 403, (path, headers)
    assert {studio.request("GET", f"/api/{name}")[0] for name in CHANGES} == {405}
    assert studio.request("POST", "/api/teach", "{}", Content_Type="text/plain")[0] == 415


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("record", {"gesture": " "}, "1 to 60 bytes"),
        ("record", {"gesture": "a\nb"}, "on one line"),
        ("record", {"gesture": "Clips.csv"}, "Leave out .csv"),
        ("record", {"gesture": "None"}, "means no gesture"),
        ("record", {"gesture": "x; reboot"}, "only letters"),
        ("record", {"gesture": "--help"}, "only letters"),
        ("record", {"gesture": "x", "takes": 0}, "from 1 to 50"),
        ("room", {"seconds": float("nan")}, "seconds must be a number"),
        ("threshold", {"gesture": "wave", "threshold": 0}, "above 0"),
        ("threshold", {"gesture": "wav", "threshold": 0.5}, "has no 'wav'"),
        ("gesture", {"gesture": "wav", "on": True}, "has no 'wav'"),
        ("control", {"control": "knob", "on": True}, "dial or slider"),
        ("areas", {"region": [0, 0, 0.01, 0.01], "masks": []}, "unusable"),
        ("areas", {"region": None, "masks": [[0.9, 0, 0.5, 1]]}, "shares of the picture"),
        ("route", {"gesture": "wave", "output": -1, "on": True}, "no such output"),
        ("delete", {"takes": ["../home.toml"]}, "no longer there"),
        ("mark", {"event": 999, "gesture": "none"}, "no longer listed"),
        ("import", {"gesture": "x"}, "not all arrived"),
        ("back", {}, "no previous model"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause_and_changes_nothing(home, name, fields, message):
    before = home.settings.read_bytes()
    assert message in home.studio.refusal(name, **fields)
    assert home.settings.read_bytes() == before


def test_a_name_is_spelt_as_the_model_spells_it_and_may_be_in_any_script(home):
    for typed, name in (("Swipe left", "swipe_left"), ("می\u200cروم", "می\u200cروم")):
        assert home.studio.post("name", gesture=typed) == {"gesture": name}


def test_an_event_is_stored_only_when_it_is_marked(home, swipe):
    studio = home.studio
    event = studio.fires(home.camera, [swipe] * 5)
    assert event["clock_time"] == pytest.approx(time.time(), abs=60)
    wait_for(lambda: all(one["has_clip"] for one in studio.get("live")["events"]))
    assert len(studio.get(f"events/{event['number']}")["frames"]) > 4
    assert list(studio.data.rglob("*.mp4")) == []
    studio.post("mark", event=event["number"], gesture="none", person="ann")
    assert [(clip.label, clip.person) for clip in load_clips(studio.data)] == [("none", "ann")]
    assert "already saved" in studio.refusal("mark", event=event["number"], gesture="wave")
    studio.post("delete", takes=studio.takes("none"))
    assert list(studio.data.rglob("*.mp4")) == []


def test_the_room_is_recorded_through_its_region_and_masks(home):
    studio = home.studio
    studio.post("areas", region=[0, 0, 0.5, 1], masks=[[0, 0, 0.25, 0.5]])
    studio.post("room", seconds=600)
    assert "busy" in studio.refusal("teach")
    wait_for(lambda: studio.get("live")["job"]["share"] > 3 / 600)
    studio.post("stop")
    assert not studio.finished()["error"]
    frame, _ = next(load_clips(studio.data)[0].frames())
    assert frame.shape == (240, 160, 3)
    assert frame[:110, :70].max() < 16 < frame[130:].mean()
    studio.post("areas", region=None, masks=[])
    studio.post("delete", takes=studio.takes("none"))


def test_a_phones_turned_hevc_video_is_cut_into_upright_takes(home, tmp_path):
    studio, upright = home.studio, film_of(tmp_path / "upright.mp4", circles()[:3])
    hevc = "-vf transpose=2 -c:v libx265 -preset ultrafast -x265-params log-level=none -tag:v hvc1"
    ffmpeg("-i", upright, *hevc.split(), "-pix_fmt", "yuv420p10le", tmp_path / "sensor.mov")
    level = np.array([1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30], ">i4").tobytes()
    turned = np.array([0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30], ">i4").tobytes()
    head, _, tail = (tmp_path / "sensor.mov").read_bytes().rpartition(level)  # The track's matrix.
    (tmp_path / "phone.mov").write_bytes(head + turned + tail)
    studio.upload(tmp_path / "phone.mov")
    studio.post("import", gesture="円", mirror=True)
    assert studio.finished()["message"] == "Saved 3 takes of 円."
    frame, _ = next(load_clips(studio.data)[0].frames())
    assert np.abs(frame[:, ::-1] - circles()[0][0].astype(int)).mean() < 6
    first, *_ = takes = studio.takes("円")
    assert studio.request("GET", f"/api/takes/{first}/poster")[1].startswith(b"\xff\xd8")
    assert not (studio.data / ".upload").exists()
    studio.post("delete", takes=takes)


@pytest.mark.parametrize(
    ("query", "part", "message"),
    [
        ("offset=0&size=1000000001", b"\0\0\0\x14ftypqt  ", "limit is 1 GB"),
        ("offset=0&size=7", b"#EXTM3U", "not an MP4"),
        ("offset=0&size=0", b"", "not an MP4"),
        ("offset=5&size=9", b"late", "part of it was lost"),
    ],
)
def test_an_upload_that_cannot_work_is_refused_at_once(home, query, part, message):
    status, body = home.studio.request("PUT", f"/api/upload?{query}", part)
    assert status == 400
    assert message in json.loads(body)["error"]


def test_gestures_go_where_they_are_routed_and_no_secret_is_shown_or_written(home):
    studio, broker = home.studio, home.broker
    with Listener(broker) as listener:
        outcomes = dict(studio.post("test", gesture="wave")["outcomes"])
        assert outcomes == {
            broker.url: None,
            sys.executable: None,
            "broken": "it failed with status 1.",
        }
        wait_for(lambda: "wave" in gestures_in("\n".join(listener.heard("/event"))))
        assert home.noted.read_text().endswith("wave\n")
        for output in range(3):
            studio.post("route", gesture="wave", output=output, on=False)
        assert studio.post("test", gesture="wave")["outcomes"] == []
        assert len(studio.post("test", gesture="swipe_up")["outcomes"]) == 2
        wait_for(lambda: "wave" not in listener.heard("gesture/config")[-1])
    config = load_config(home.settings, {})
    assert (config.mqtt.url, config.thresholds) == (broker.url, {"wave": 0.6})
    assert "swipe_up" in config.mqtt.gestures
    assert [command.enabled for command in config.command] == [True, False]
    assert "source" in studio.get("state")["unsaved"]
    broker.kill()
    wait_for(lambda: studio.get("live")["troubles"][0])
    seen = studio.get("state") | studio.get("live") | {"picture": ""}
    assert "hunter" not in json.dumps(seen) + "".join(studio.log)
    assert home.settings.read_text().count("hunter") == 1  # The one that its owner wrote.


def test_run_does_what_was_taught_and_the_way_back_outlasts_a_restart(tmp_path):
    data, video = tmp_path / "data", film_of(tmp_path / "circles.mp4", circles())
    settings, noted = data / "settings.toml", tmp_path / "noted"
    data.mkdir()
    settings.write_text(
        'gestures = ["wave"]\n[thresholds]\nwave = 0.7\n'
        f'[[command]]\ngestures = ["wave"]\nrun = {json.dumps([*NOTE, str(noted), "lamp"])}\n'
    )
    with Studio(data, "--source", video) as studio:
        studio.post("teach")
        assert "no clips" in studio.finished()["error"]
        studio.upload(video)
        studio.post("import", gesture="circle")
        studio.finished()
        studio.post("teach")
        studio.post("stop")
        assert "has not changed" in studio.finished()["message"]
        assert studio.get("state")["untaught"]
        studio.post("teach")
        assert not studio.finished()["error"]
        wait_for(lambda: "circle" in gestures_in("".join(studio.printed)), 120)
        run = shlex.split(studio.get("state")["run"])[1:]
        studio.process.kill()
        studio.process.wait()
        studio.process.returncode = 0  # As in a power cut, it had no chance to tidy up.
    assert set(gestures_in(ok(*run, "--source", video))) == {"circle"}
    assert not noted.exists()

    moved = data.rename(tmp_path / "moved")
    with Studio(moved, "--source", video) as studio:
        state = studio.get("state")
        assert (state["untaught"], state["report"]["takes"]) == (False, len(circles()))
        studio.post("back")
        (wave,) = studio.get("state")["gestures"]
        assert (wave["name"], wave["threshold"], wave["routes"]) == ("wave", 0.7, [True])
        assert load_config(moved / "settings.toml", {}).model is None
        studio.post("back")
        assert studio.get("state")["model"] == state["model"]


def test_from_the_room_alone_it_keeps_the_bundled_gestures(tmp_path):
    video = film_of(tmp_path / "room.mp4", circles()[:2])
    with Studio(tmp_path / "data", "--source", video) as studio:
        bundled = [gesture["name"] for gesture in studio.get("state")["gestures"]]
        studio.upload(video)
        studio.post("import", gesture="none")
        studio.finished()
        studio.post("teach", keep_bundled=True)
        assert not studio.finished()["error"]
        state = studio.get("state")
    assert [gesture["name"] for gesture in state["gestures"]] == bundled
    assert (state["model"], state["untaught"]) == ("taught-1.tflite", False)


def test_a_mistake_at_the_start_is_one_message(home, tmp_path):
    flags = "studio", "--source", SAMPLE, "--port"
    assert "in use" in refused(*flags, home.studio.port, "--data", tmp_path)
    assert "home.toml" in refused(*flags, 0, "--data", home.settings)


def test_the_link_for_a_phone_has_the_homes_address_and_a_qr_code(monkeypatch, capsys):
    addresses = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "169.254.1.1", "192.168.1.7"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    invite("0.0.0.0", 8766, "secret")
    printed = capsys.readouterr().err
    assert printed.startswith("The studio is at http://192.168.1.7:8766/?token=secret\n")
    assert "█ ▄▄▄▄▄ █" in printed
    assert "169.254" not in printed
