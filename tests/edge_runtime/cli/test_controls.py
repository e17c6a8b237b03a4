"""Controls and states, from a rendered hand to each kind of output."""

import json
import re
import threading
from contextlib import ExitStack
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks.rendered_controls import dial_scene
from edge_runtime import Recognizer
from edge_runtime.cli.cameras import Cameras
from edge_runtime.cli.service import Service, recognizer_for, watched_gestures
from edge_runtime.config import Command, Config, Mqtt
from edge_runtime.outputs.clip_writer import write_clip
from tests.edge_runtime.servers import Listener, Mosquitto
from tests.helpers import SAMPLE, cli, ok, refused, wait_for


@pytest.fixture(scope="module")
def scene():
    return dial_scene([4])


@pytest.fixture(scope="module")
def video(scene, tmp_path_factory):
    write_clip(path := tmp_path_factory.mktemp("dial") / "dial.mp4", scene.frames, 15)
    return path


@pytest.fixture
def hook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.posts.setdefault(self.path, []).append(body)
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def test_each_output_gets_what_it_asked_for_and_nothing_else(video, hook, tmp_path):
    with Mosquitto(tmp_path) as broker, Listener(broker) as listener:
        (tmp_path / "run.toml").write_text(
            f"[mqtt]\nurl = '{broker.url}'\n"
            f"[[webhook]]\nurl = '{hook.url}/old'\n"
            f"[[webhook]]\nurl = '{hook.url}/states'\nstates = true\n"
            f"[[webhook]]\nurl = '{hook.url}/all'\neverything = true\n"
            "[[command]]\nrun = ['sh', '-c', 'echo old $GESTURE']\n"
            "[[command]]\ncontrols = ['dial']\n"
            "run = ['sh', '-c', 'echo ran {gesture} {phase} {value} $GESTURE_VALUE']\n"
        )
        done = cli("run", "--json", "--source", video, "--config", tmp_path / "run.toml")
        wait_for(lambda: listener.heard("availability")[-1:] == ["offline"])
        wait_for(lambda: listener.heard("/motion") == ["OFF", "ON", "OFF"])
    printed = [json.loads(line) for line in done.stdout.splitlines()]
    dial, states, events = (
        [one for one in printed if k in one] for k in ("control", "state", "gesture")
    )
    assert re.fullmatch("sm+e", "".join(one["phase"][0] for one in dial))
    assert list(dial[-1]) == ["control", "phase", "value", "time"]
    assert [(one["state"], one["value"]) for one in states] == [("motion", True), ("motion", False)]
    assert (hook.posts["/all"], hook.posts["/states"]) == (printed, states)
    assert hook.posts.get("/old", []) == events
    assert re.findall("old (.*)", done.stderr) == [one["gesture"] for one in events]
    published = [json.loads(payload) for payload in listener.heard("/dial")]
    assert published == [one | {"event_type": one["phase"]} for one in dial]
    assert len(listener.heard("/event")) == len(events)
    ran = re.findall(r"ran dial (\w+) (\S+) \2", done.stderr)
    assert [phase for phase, _ in ran] == [one["phase"] for one in dial]
    assert float(ran[-1][1]) == pytest.approx(dial[-1]["value"], abs=0.001)


def test_flags_ask_for_them_and_without_those_there_are_none(video, hook):
    lines = ok("run", "--source", video, "--control", "dial", "--states", "--webhook", hook.url)
    assert re.search(r"s  motion  on\n(?s:.*)s  dial  start  0.000\n", lines)
    assert len(hook.posts["/"]) == len(lines.splitlines())
    assert not re.search("motion|dial", ok("run", "--source", video))
    assert "dial or slider" in refused("run", "--source", video, "--control", "knob")


@pytest.mark.parametrize("cause", ["lost", "paused", "retuned", "stopped"])
def test_a_held_control_ends_once_whatever_cuts_it_short(
    scene, tmp_path, monkeypatch, capfd, cause
):
    def frames(service, tell_trouble):
        timed = iter(scene.frames)
        while service.ongoing.get("dial", 0) < 1:
            yield next(timed)
        if cause == "stopped":
            raise KeyboardInterrupt
        if cause == "lost":
            tell_trouble("it has stalled.")
        else:
            topic, payload = (
                ("recognition", "OFF") if cause == "paused" else ("sensitivity/wave", 5)
            )
            before = service.recognizer
            listener.client.publish(f"edge-gesture/{cause}/{topic}/set", payload)
            wait_for(lambda: service.router.mqtt.paused or service.recognizer is not before)
            yield next(timed)
        assert service.ongoing == {}

    monkeypatch.setattr(Service, "frames", frames)
    with Mosquitto(tmp_path) as broker, Listener(broker) as listener, ExitStack() as cleanup:
        config = Config(cause, source=str(SAMPLE), controls=("dial",), states=True, json=True)
        cameras = Cameras([replace(config, mqtt=Mqtt(broker.url))], cleanup, Service)
        with pytest.raises(KeyboardInterrupt) if cause == "stopped" else ExitStack():
            cameras.run()
    *_, move, end, state = map(json.loads, capfd.readouterr().out.splitlines())
    assert (move["phase"], end["phase"]) == ("move", "end")
    assert (state["state"], state["value"]) == ("motion", False)


def test_an_output_that_lists_a_gesture_on_request_has_asked_for_it():
    model = Recognizer().model
    model = replace(model, card=replace(model.card, on_request=("wave", "swipe_up")))
    command = Command(("true",), gestures=("wave",))
    for commands, asked in (
        ((), set()),
        ((command,), {"wave"}),
        ((replace(command, enabled=False),), set()),
    ):
        gestures = recognizer_for(Config(command=commands), model, live=False).gestures
        assert set(gestures) & {"wave", "swipe_up"} == asked


@pytest.mark.parametrize("wake", [None, "palm"])
def test_the_palm_that_starts_the_slider_can_be_tuned_although_it_never_fires(wake):
    model, config = Recognizer().model, Config(controls=("slider",), wake=wake)
    thresholds = {"wave": 0.6, "palm": 0.6}
    card = replace(model.card, labels=(*thresholds,), thresholds=thresholds, on_request=("palm",))
    recognizer = recognizer_for(config, replace(model, card=card), live=False)
    assert (recognizer.gestures, watched_gestures(recognizer, config)) == (["wave"], [*thresholds])
