"""A studio in the background, and a camera on loopback whose rendered figure performs on cue."""

import contextlib
import functools
import itertools
import json
import re
import subprocess
import threading
from collections import deque
from http.client import HTTPConnection

import cv2
import numpy as np

from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions.vocabulary import VOCABULARY
from edge_train.synthetic.takes import stream_take
from tests.edge_runtime.network_cameras import LOGIN, http_camera, paced
from tests.helpers import PROGRAM, wait_for

FPS, PATIENCE = 15, 120


@functools.cache
def circles(count=6, height=144):
    """One film of a figure that draws `count` circles, cut where it rests."""
    motion = next(one for one in VOCABULARY if one.label == "circle_a")
    random = np.random.default_rng(1)
    take = stream_take([motion] * count, random, False, distractors=0, rest_seconds=(1.6, 1.7))
    frames = [frame for frame, _ in film(take, Shot(height, FPS, 1.3, plain=True), random)]
    cuts = [0, *(round(FPS * (span.start - 1.4)) for span in take.spans[1:]), len(frames)]
    return [frames[start:end] for start, end in itertools.pairwise(cuts)]


class Camera:
    """It shows its latest frame until it is given more."""

    def __init__(self, first):
        self._frame, self._waiting = first, deque()

    def play(self, frames):
        self._waiting += frames

    def perform(self, frames):
        self.play(frames)
        wait_for(lambda: not self._waiting, PATIENCE)

    def stream(self, _):
        for level in paced([0, 2], FPS):  # A picture that never changed would count as frozen.
            self._frame = self._waiting.popleft() if self._waiting else self._frame
            yield cv2.imencode(".jpg", cv2.add(self._frame, (level,) * 3))[1].tobytes()


@contextlib.contextmanager
def camera_showing(first):
    camera, headers = Camera(first), {"Content-Type": "video/x-motion-jpeg"}
    with http_camera(lambda path: (200, headers, camera.stream(path)), "Basic") as server:
        camera.url = server.url.replace("://", f"://{LOGIN}@")
        yield camera


class Studio:
    def __init__(self, data, *arguments, **options):
        command = [PROGRAM, "studio", "--json", "--port", "0", *arguments]
        command += ["--data", data] if data else []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(list(map(str, command)), **pipes, **options)
        self.data, self.printed, self.log = data, [], []
        for lines, pipe in ((self.printed, self.process.stdout), (self.log, self.process.stderr)):
            threading.Thread(target=lines.extend, args=[pipe], daemon=True).start()

    def __enter__(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            wait_for(lambda: self.said("Watching") or self.process.poll() is not None, PATIENCE)
            link = re.search(r"http://127.0.0.1:(\d+)/\?token=(\S+)", "".join(self.log))
            self.link, self.port, self.token = link[0], int(link[1]), link[2]
            on_failure.pop_all()
        return self

    def __exit__(self, failure, *_):
        self.process.terminate()
        status = self.process.wait(15)
        print("".join(self.log))
        assert failure or (status == 0 and not self.said("Traceback"))

    def said(self, words):
        return any(words in line for line in self.log)

    def request(self, method, path, body=None, **headers):
        headers = {
            "Content-Type": "application/json",
            "Cookie": f"edge-gesture-studio-0={self.token}",
        } | {name.replace("_", "-"): value for name, value in headers.items()}
        with contextlib.closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as http:
            http.request(method, path, body, headers)
            response = http.getresponse()
            return response.status, response.read()

    def get(self, name):
        status, body = self.request("GET", f"/api/{name}")
        assert status == 200, body
        return json.loads(body)

    def post(self, name, /, **fields):
        status, body = self.request("POST", f"/api/{name}", json.dumps(fields))
        assert status == 200, body
        return json.loads(body)

    def refusal(self, name, /, **fields):
        status, body = self.request("POST", f"/api/{name}", json.dumps(fields))
        assert status == 400, body
        return json.loads(body)["error"]

    def upload(self, video, part_bytes=20_000):
        data = video.read_bytes()
        for offset in range(0, len(data), part_bytes):
            path = f"/api/upload?offset={offset}&size={len(data)}"
            assert self.request("PUT", path, data[offset : offset + part_bytes])[0] == 200

    def finished(self):
        """The latest job, once it has ended."""
        return wait_for(lambda: not (job := self.get("live")["job"])["running"] and job, PATIENCE)

    def takes(self, label):
        return [take["id"] for take in self.get("state")["takes"] if take["label"] == label]

    def fires(self, camera, performances):
        """The event that one of `performances` gives. A busy machine may lose frames of some."""
        before = max((event["number"] for event in self.get("live")["events"]), default=0)
        for frames in performances:
            camera.perform([*frames, *frames[-1:] * FPS])
            if new := [one for one in self.get("live")["events"] if one["number"] > before]:
                return new[-1]
        raise AssertionError("nothing fired")
