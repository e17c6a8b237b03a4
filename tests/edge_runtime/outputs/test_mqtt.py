import json
import re
import signal
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest

from edge_runtime import Event, GestureError, State
from edge_runtime.cli.cameras import Cameras
from edge_runtime.cli.service import Service
from edge_runtime.config import Config, Mqtt
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.mqtt.discovery import Device
from edge_runtime.outputs.mqtt.output import MqttOutput
from tests.edge_runtime.servers import Listener, Mosquitto
from tests.helpers import (
    FIRST_MODEL,
    SAMPLE,
    SAMPLE_GESTURES,
    cli,
    gestures_in,
    ok,
    program,
    wait_for,
)

ODD = "<b>a/#</b>"
EVENT = Message(Event(ODD, 0.9, 0, 1, 1))
DEVICE = Device((ODD,))


@pytest.fixture(autouse=True)
def _own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as running:
        yield running


def started(settings, device=DEVICE):
    output = MqttOutput(settings)
    output.describe(device)
    assert output.start()
    return closing(output)


def test_run_publishes_each_event_retains_none_and_ends_offline(broker):
    with Listener(broker) as listener:
        ok("run", "--source", SAMPLE, "--mqtt", broker.url)
        wait_for(lambda: "online" in listener.heard("availability"))
        wait_for(lambda: listener.heard("availability")[-1] == "offline")
        assert gestures_in("\n".join(listener.heard("/event"))) == SAMPLE_GESTURES
    with Listener(broker) as latecomer:
        wait_for(lambda: len(latecomer.messages) >= 4)
        time.sleep(0.2)
        assert not latecomer.heard("/event")


def test_discovery_is_as_home_assistant_documents_it_and_names_stay_text(broker):
    with Listener(broker) as listener, started(Mqtt(broker.url, name="hall/#1")) as output:
        output.send(EVENT)
        (payload,) = wait_for(lambda: listener.heard("/event"))
        topics = {one.topic for one in listener.messages}
        event, switch = map(json.loads, listener.heard("/config"))
        for topic in (topic for topic in topics if topic.endswith("config")):
            assert re.fullmatch(
                r"homeassistant/(event|switch)/[\w-]+/[\w-]+/config", topic, re.ASCII
            )
        shared = {"name", "unique_id", "state_topic", "availability_topic", "device", "origin"}
        assert set(event) == shared | {"event_types"}
        assert set(switch) == shared | {"command_topic", "retain"}
        assert event["event_types"] == [json.loads(payload)["event_type"]] == [ODD]
        assert {event["state_topic"], event["availability_topic"], switch["state_topic"]} <= topics
        assert event["device"] == switch["device"]
        assert event["unique_id"] != switch["unique_id"]

        listener.client.publish("homeassistant/status", "online")
        wait_for(lambda: len(listener.heard("/config")) == 4)
        listener.client.publish(switch["command_topic"], "OFF", retain=switch["retain"])
        wait_for(lambda: output.paused and listener.heard("/recognition")[-1] == "OFF")
    with Listener(broker) as listener, started(Mqtt(broker.url, name="hall/#1")) as restarted:
        wait_for(lambda: restarted.paused and len(listener.heard("/config")) == 4)
        assert len(set(listener.heard("/config"))) == 2


@pytest.mark.parametrize(
    ("parts", "gestures"),
    [
        ([("OFF", 0, 34), ("ON", 34, 100)], ["swipe_right"]),
        ([("ON", 0, 5), ("OFF", 5, 34), ("ON", 34, 100)], ["swipe_right"]),
        ([("ON", 0, 30), ("OFF", 30, 31), ("ON", 31, 100)], ["swipe_right"]),
        ([("ON", 0, 34), ("OFF", 34, 35)], []),
    ],
)
def test_nothing_fires_or_is_saved_of_a_gesture_that_a_pause_touches(
    broker, sample, monkeypatch, tmp_path, capfd, parts, gestures
):
    def frames(*_):
        for state, start, end in parts:
            listener.client.publish("edge-gesture/hall/recognition/set", state)
            wait_for(lambda state=state: listener.heard("/recognition")[-1:] == [state])
            yield from sample[start:end]

    monkeypatch.setattr(Service, "frames", frames)
    mqtt, clips = Mqtt(broker.url, name="hall"), tmp_path / "clips"
    with Listener(broker) as listener, ExitStack() as cleanup:
        settings = {"model": FIRST_MODEL, "mqtt": mqtt, "json": True, "save_events": clips}
        Cameras([Config(source=str(SAMPLE), **settings)], cleanup, Service).run()
    assert gestures_in(capfd.readouterr().out) == gestures
    assert [clip.parent.name for clip in clips.glob("*/*.mp4")] == gestures


def test_a_pause_holds_from_the_first_frame_and_while_the_broker_is_away(broker):
    def paused_at_start():
        with closing(MqttOutput(Mqtt(broker.url, name="hall"))) as output:
            output.start()
            return output.paused

    for state in ("OFF", "ON"):
        with Listener(broker) as listener:
            listener.client.publish("edge-gesture/hall/recognition/set", state, retain=True)
            wait_for(lambda: listener.heard("/set"))
        assert paused_at_start() == (state == "OFF")
        broker.kill()
        assert paused_at_start() == (state == "OFF")
        broker.start()


def test_a_pause_works_where_it_cannot_be_saved(broker, monkeypatch, caplog):
    monkeypatch.setenv("XDG_STATE_HOME", "/dev/null")
    with Listener(broker) as listener, started(Mqtt(broker.url, name="hall")) as output:
        listener.client.publish("edge-gesture/hall/recognition/set", "OFF")
        wait_for(lambda: "A restart may undo this" in caplog.text)
        assert output.paused
        assert output.answers()


def test_two_runs_of_one_name_lose_no_event_and_are_available_while_either_is(broker, caplog):
    with Listener(broker) as listener, started(Mqtt(broker.url)) as first:
        first.set_camera(True)
        with started(Mqtt(broker.url), Device(("wave",))) as second:
            for output in (first, second) * 3:
                output.send(EVENT)
            wait_for(lambda: len(listener.heard("/event")) == 6)
            wait_for(lambda: json.loads(listener.heard("gesture/config")[-1])["event_types"][1:])
            listener.messages.clear()
        wait_for(lambda: listener.heard("availability")[-2:] == ["offline", "online"])
    assert "Lost" not in caplog.text


def test_home_assistants_birth_is_heard_under_any_prefix(broker):
    with Listener(broker) as listener, started(Mqtt(broker.url, discovery_prefix="other")):
        listener.client.publish("homeassistant/status", "online")
        wait_for(lambda: len(listener.heard("/config")) == 4)


@contextmanager
def scripted_broker(answers):
    """Its port. It gives each client the last of `answers`, and hangs up."""

    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as client:
                    client.recv(4096)
                    client.sendall(answers[-1])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]
        listener.shutdown(socket.SHUT_RDWR)


def test_a_busy_broker_is_tried_again_and_a_login_refused_later_is_named(caplog):
    unavailable, not_authorized = b"\x20\x02\x00\x03", b"\x20\x02\x00\x05"
    with (
        scripted_broker(answers := [unavailable]) as port,
        closing(MqttOutput(Mqtt(f"mqtt://127.0.0.1:{port}"))) as output,
    ):
        assert not output.start()
        wait_for(lambda: "Server unavailable" in output.trouble)
        answers.append(not_authorized)
        wait_for(lambda: "refused our login" in caplog.text)
        with pytest.raises(GestureError, match="refused our login"):
            output.send(EVENT)


def test_a_cut_tls_handshake_does_not_end_a_run():
    with scripted_broker([b""]) as port:
        done = cli("run", "--source", SAMPLE, "--json", "--mqtt", f"mqtts://127.0.0.1:{port}")
    assert (done.returncode, gestures_in(done.stdout)) == (0, SAMPLE_GESTURES)
    assert "TLS failed" in done.stderr


def test_a_home_made_authority_passes_under_python_3_13s_defaults(tmp_path, monkeypatch):
    def strict(create=ssl.create_default_context, **options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    (tmp_path / "names").write_text("subjectAltName=IP:127.0.0.1")
    for line in (
        "req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca -subj /CN=home",
        "req -newkey rsa:2048 -nodes -keyout key -out request -subj /CN=broker",
        "x509 -req -in request -CA ca -CAkey ca.key -CAcreateserial -extfile names -out cert",
    ):
        subprocess.run([program("openssl"), *line.split()], cwd=tmp_path, check=True)
    with Mosquitto(tmp_path, "certfile cert\nkeyfile key\nallow_anonymous true") as broker:
        url = f"mqtts://127.0.0.1:{broker.port}"
        with started(Mqtt(url, ca_file=tmp_path / "ca")) as output:
            assert output.answers()
        with pytest.raises(GestureError, match=r"mqtt\.ca_file: it holds no certificate"):
            started(Mqtt(url, ca_file=tmp_path / "key"))


def test_an_event_for_a_frozen_broker_is_not_delivered_when_it_wakes(broker):
    with Listener(broker) as listener, started(Mqtt(broker.url)) as output:
        broker.processes[0].send_signal(signal.SIGSTOP)
        with pytest.raises(GestureError, match="not answering"):
            output.send(EVENT)
        broker.processes[0].send_signal(signal.SIGCONT)
        output.send(Message(Event("fresh", 1, 0, 1, 1)))
        assert gestures_in("\n".join(wait_for(lambda: listener.heard("/event")))) == ["fresh"]


def test_a_broker_that_starts_late_is_found(tmp_path):
    broker = Mosquitto(tmp_path)
    with closing(MqttOutput(Mqtt(broker.url))) as output:
        assert not output.start()
        with broker:
            wait_for(output.answers)


def test_login_and_tls(tmp_path):
    make = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=broker -addext"
    subprocess.run(
        [program("openssl"), *make.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True
    )
    subprocess.run(
        [program("mosquitto_passwd"), "-c", "-b", tmp_path / "users", "me", "hunter2"], check=True
    )
    with Mosquitto(tmp_path, "certfile cert\nkeyfile key\npassword_file users") as broker:
        url, cert = f"mqtts://127.0.0.1:{broker.port}", tmp_path / "cert"
        with started(Mqtt(url, "me", "hunter2", cert)) as output:
            assert output.answers()
        with pytest.raises(GestureError, match="TLS failed"):
            started(Mqtt(url, "me", "hunter2"))
        (tmp_path / "run.toml").write_text(f'[mqtt]\nurl = "{url}"\nca_file = "cert"')
        wrong = "--config", tmp_path / "run.toml", "--mqtt", url.replace("//", "//me:hunter3@")
        for command, status in (("run", 2), ("doctor", 1)):
            done = cli(command, "--source", SAMPLE, *wrong)
            assert done.returncode == status
            assert "refused our login" in done.stdout + done.stderr
            assert "hunter3" not in done.stdout + done.stderr


def test_a_state_is_retained_and_is_right_after_the_broker_was_away(broker):
    with started(Mqtt(broker.url), Device(states=("motion",))) as output:
        broker.kill()
        output.send(Message(State("motion", True, 1)))
        broker.start()
        wait_for(output.answers)
        with Listener(broker) as latecomer:
            assert wait_for(lambda: latecomer.heard("/motion")) == ["ON"]


def test_an_entity_goes_with_its_setting_unless_another_run_has_it(broker):
    dial = Device(controls=("dial",))
    with Listener(broker) as listener:
        with started(Mqtt(broker.url), dial), started(Mqtt(broker.url)):
            wait_for(lambda: list(map(bool, listener.heard("dial/config"))) == [True, False, True])
        with started(Mqtt(broker.url)):
            wait_for(lambda: listener.heard("dial/config")[3:] == [""])


def test_a_sensitivity_acts_and_lasts_until_the_settings_change_that_threshold(broker, caplog):
    @contextmanager
    def service(**thresholds):
        config = Config(source=str(SAMPLE), thresholds=thresholds, mqtt=Mqtt(broker.url, name="a"))
        with ExitStack() as cleanup:
            yield Cameras([config], cleanup, Service).services[0]

    topic = "edge-gesture/a/sensitivity/wave"
    with Listener(broker) as listener:
        with service(wave=0.6) as first:
            for payload in ("nan", "91", "-1", "high", b"\xff", "25"):
                listener.client.publish(f"{topic}/set", payload, retain=True)
            wait_for(lambda: listener.heard(topic)[-1:] == ["25"])
            assert set(listener.heard(topic)) == {"40", "25"}
            assert caplog.text.count("was ignored") == 5
            assert first.recognizer.thresholds["wave"] == 0.75
        for configured, used in ((0.6, 0.75), (0.5, 0.5), (0.6, 0.6)):
            with service(wave=configured) as later:
                assert later.recognizer.thresholds["wave"] == used
