import json
import os
import threading
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, timezone

import cv2
import pytest

from edge_runtime.cli import cameras
from edge_runtime.cli.service import Service
from edge_runtime.config import Config
from tests.edge_runtime.network_cameras import http_camera, paced
from tests.edge_runtime.servers import Listener, Mosquitto
from tests.helpers import FIRST_MODEL, SAMPLE, SAMPLE_GESTURES, Running, cli, refused, wait_for

MJPEG = {"Content-Type": "video/x-motion-jpeg"}


@pytest.fixture(scope="module")
def swipe(sample):
    return [cv2.imencode(".jpg", frame[::2, ::2])[1].tobytes() for frame, _ in sample[8:53]]


def written(folder, text):
    (folder / "home.toml").write_text(text)
    return "--config", folder / "home.toml"


def test_each_has_its_own_model_settings_outputs_and_device_and_outlives_a_bad_one(tmp_path):
    with Mosquitto(tmp_path) as broker, Listener(broker) as listener:
        settings = written(
            tmp_path,
            f"source = '{SAMPLE}'\n[mqtt]\nurl = '{broker.url}'\n"
            "[cameras.hall]\n[cameras.lost]\nsource = 'lost.mp4'\n"
            f"[cameras.old]\nmodel = '{FIRST_MODEL}'\ngestures = ['wave']\n"
            "[cameras.mirrored]\nmirror = true\ngestures = ['swipe_right']\n"
            "[[cameras.mirrored.command]]\nrun = ['echo', '{camera} saw {gesture} {x}']\n",
        )
        done = cli("run", "--json", *settings)
        events = [json.loads(line) for line in done.stdout.splitlines()]
        wait_for(lambda: len(listener.heard("/event")) == len(events))
    seen = {name: [] for name in ("hall", "old", "mirrored")}
    for event in events:
        seen[event["camera"]].append(event["gesture"])
    assert seen == {"hall": SAMPLE_GESTURES, "old": ["wave"], "mirrored": ["swipe_right"]}
    assert [len(listener.heard(f"/{name}/event")) for name in seen] == [5, 1, 1]
    devices = {json.loads(config)["device"]["name"] for config in listener.heard("/config")}
    assert devices == {*seen, "lost"}
    assert done.stderr.count("mirrored saw swipe_right {x}") == 1
    assert f"lost: {tmp_path / 'lost.mp4'}" in done.stderr
    assert done.returncode == 1


def test_cameras_that_hang_or_refuse_hold_up_neither_another_nor_the_end(tmp_path, swipe):
    def answer(path):
        opened[path] += 1
        if path == "/silent":
            ended.wait()
        return (404, {}, []) if path == "/wrong" else (200, MJPEG, paced(swipe))

    opened, ended = Counter(), threading.Event()
    with http_camera(answer) as server:
        places = {"silent": "silent", "wrong": "wrong", "hall": "good", "twin": "good"}
        text = "".join(
            f"cameras.{name}.source = '{server.url}/{at}'\n" for name, at in places.items()
        )
        text += "cameras.twin.mirror = true"
        with Running(*written(tmp_path, text), env=os.environ | {"TZ": "XXX-9"}) as running:
            events = [running.events.get(timeout=90) for _ in range(2)]
            assert not running.said("silent: Watching")
        ended.set()
    seen = {event["camera"]: event["gesture"] for event in events}
    assert seen == {"hall": "swipe_left", "twin": "swipe_right"}
    assert opened["/good"] == 1
    assert events[0]["time_of_day"].endswith("+09:00")
    age = datetime.now(timezone.utc) - datetime.fromisoformat(events[0]["time_of_day"])
    assert 0 < age.total_seconds() < 60


def test_a_camera_that_fails_at_the_start_joins_when_it_can(swipe, monkeypatch, caplog):
    def answer(path):
        opened[path] += 1
        return (
            (401, {}, []) if opened["/late"] < 4 and path == "/late" else (200, MJPEG, paced(swipe))
        )

    opened = Counter()
    monkeypatch.setattr(cameras, "RETRY_SECONDS", 0.05)
    with http_camera(answer) as server, ExitStack() as cleanup:
        configs = [Config(name, source=f"{server.url}/{name}") for name in ("early", "late")]
        both = cameras.Cameras(configs, cleanup, Service)
        (thread := threading.Thread(target=both.run, daemon=True)).start()
        wait_for(lambda: not any(service.trouble for service in both.services))
        both.services[0].router.stdout.reader_gone = True
        thread.join()
    assert caplog.text.count("Trying again.") == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[cameras.a]\n[cameras.b]\nlens_position = 1", "a and b both use camera 0"),
        ("[cameras.a]\n[cameras.b]\ncamera = 1\nwake = 'x'", "b: gestures: the model has no 'x'"),
        (
            f"source = '{SAMPLE}'\n[cameras.a]\n[cameras.b]\nregion = [0, 0, 0.01, 1]",
            "b: a picture",
        ),
        (
            "mqtt = {url = 'mqtt://127.0.0.1', name = 'x'}\n[cameras.a]\n[cameras.b]",
            "same mqtt.name",
        ),
    ],
)
def test_a_mistake_in_any_stops_the_start(tmp_path, text, message):
    assert message in refused("run", *written(tmp_path, text))
