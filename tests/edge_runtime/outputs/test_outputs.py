import json
import shlex
import socket
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from edge_calibration.data.dataset import load_clips
from edge_runtime import Event, GestureError
from edge_runtime.outputs.backlog import MOST_WAITING
from edge_runtime.outputs.command import CommandOutput
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.saver import Saver
from edge_runtime.outputs.webhook import webhook
from edge_runtime.outputs.worker import OutputWorker
from tests.helpers import SAMPLE, SAMPLE_GESTURES, cli, moving_square, ok, wait_for

ODD = "<b>a/#</b> $(echo x); {0}"


def event(gesture="wave", seconds=1.0):
    return Message(Event(gesture, 0.9, 0.0, 0.5, seconds))


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.posts.append((self.path, self.headers["Authorization"], body["gesture"]))
            self.send_response(500 if "broken" in self.path else 204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_stuck_output_holds_nothing_up_and_drops_what_goes_stale(caplog):
    sent, unstuck = [], threading.Event()
    worker = OutputWorker("lamp", lambda one: (sent.append(one.name), unstuck.wait()), 0.2)
    worker.offer(event("first"))
    wait_for(lambda: sent)
    for _ in range(MOST_WAITING + 3):
        worker.offer(event("late"))
    time.sleep(0.3)
    unstuck.set()
    wait_for(lambda: caplog.text.count("went stale") == MOST_WAITING)
    worker.offer(event("fresh"))
    worker.close()
    assert sent == ["first", "fresh"]
    assert caplog.text.count("too many") == 3


def test_a_webhook_gets_every_event_and_its_secrets_stay_out_of_the_log(server):
    address = f"http://me:s%40cret@127.0.0.1:{server.server_port}"
    done = cli(
        "run", "--source", SAMPLE, "--webhook", f"{address}/a?k=1", "--webhook", f"{address}/broken"
    )
    posts = [post for post in server.posts if post[0] == "/a?k=1"]
    assert posts == [("/a?k=1", "Basic bWU6c0BjcmV0", name) for name in SAMPLE_GESTURES]
    assert done.stderr.count("it answered 500") == 5
    assert "cret" not in done.stderr
    assert "broken" not in done.stderr


def test_a_silent_webhook_times_out():
    with HTTPServer(("127.0.0.1", 0), None) as deaf, pytest.raises(GestureError, match="no answer"):
        webhook(f"http://127.0.0.1:{deaf.server_port}", 0.2)(event())


@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\nSlow: "])
def test_a_webhook_that_trickles_its_answer_is_cut_off(start):
    sent = []

    def trickle():
        with listener.accept()[0] as client, suppress(OSError):
            client.sendall(start)
            for _ in range(400):
                sent.append(client.send(b"x"))
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, daemon=True).start()
        with pytest.raises(GestureError, match="no answer"):
            webhook(f"http://127.0.0.1:{listener.getsockname()[1]}", 0.5)(event())
    assert len(sent) < 400


def test_a_gestures_name_reaches_a_command_as_one_argument(caplog, monkeypatch):
    caplog.set_level("INFO")
    monkeypatch.setenv("EDGE_GESTURE_MQTT_PASSWORD", "hunter2")
    code = (
        "import os, sys; print([sys.argv[1:], os.getenv('GESTURE'), 'hunter2' in str(os.environ)])"
    )
    CommandOutput([sys.executable, "-c", code, "{gesture}"], 20).send(event(ODD))
    assert wait_for(lambda: caplog.messages) == [str([[ODD], ODD, False])]


def test_a_hung_command_is_stopped():
    with pytest.raises(GestureError, match="was stopped"):
        CommandOutput(["sleep", "600"], 0.1).send(event())


def test_a_commands_output_stays_out_of_the_events():
    done = cli(
        "run", "--source", SAMPLE, "--json", "--command", shlex.join(["echo", "saw {gesture}"])
    )
    assert "saw wave" in done.stderr
    assert "saw" not in done.stdout


def test_saved_events_are_a_data_set_of_those_gestures(tmp_path):
    ok("run", "--source", SAMPLE, "--save-events", tmp_path)
    assert sorted(clip.label for clip in load_clips(tmp_path)) == sorted(SAMPLE_GESTURES)
    assert json.loads(ok("eval", tmp_path, "--json"))["accuracy"] >= 0.8


def test_the_cap_deletes_the_oldest_clips_but_none_that_the_user_sorted(tmp_path):
    def save(most_bytes):
        saver = Saver(tmp_path, most_bytes, 1.0)
        saver.expect([event(ODD, 0.5).report])
        for frame, seconds in moving_square(16):
            saver.push(frame, seconds)
        saver.close()
        return {clip.path for clip in load_clips(tmp_path) if clip.label == ODD}

    (sorted_out,) = save(1e9)
    cap = 1.5 * sorted_out.stat().st_size
    (tmp_path / "none").mkdir()
    sorted_out = sorted_out.rename(tmp_path / "none" / sorted_out.name)
    older, newer = save(cap), save(cap)
    assert len(newer) == 1
    assert newer != older
    assert sorted_out.exists()
