"""A real broker and a real RTSP server on loopback, which tests can kill, freeze and restart."""

import signal
import subprocess
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.helpers import SAMPLE, ffmpeg, free_port, listening, program, wait_for

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}


class Server:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.processes = [subprocess.Popen(self.command, cwd=self.folder, **QUIET)]
        wait_for(lambda: listening(self.port))

    def kill(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def freeze(self, seconds):
        for process in self.processes:
            process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        for process in self.processes:
            process.send_signal(signal.SIGCONT)


class Mosquitto(Server):
    def __init__(self, folder, settings="allow_anonymous true"):
        self.folder, self.port = folder, free_port()
        (folder / "broker.conf").write_text(
            f"user root\nlistener {self.port} 127.0.0.1\n{settings}\n"
        )
        self.command = [program("mosquitto"), "-c", "broker.conf"]
        self.url = f"mqtt://127.0.0.1:{self.port}"


class Mediamtx(Server):
    """Serves the sample's first swipe again and again, over TCP alone and behind a login."""

    PERIOD_SECONDS = 3

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        others = "".join(f"{name}: false\n" for name in ("rtmp", "hls", "webrtc", "srt"))
        (folder / "mediamtx.yml").write_text(
            f"rtspAddress: 127.0.0.1:{self.port}\nrtspTransports: [tcp]\n{others}"
            "authInternalUsers:\n- user: me\n  pass: hunter2\n"
            "  permissions: [{action: publish}, {action: read}]\npaths:\n  all_others:\n"
        )
        self.command = [program("mediamtx"), "mediamtx.yml"]
        self.url = f"rtsp://me:hunter2@127.0.0.1:{self.port}/cam"
        options = "-vf scale=320:240,noise=alls=4:allf=t -g 15 -bf 0 -preset veryfast"
        ffmpeg(
            "-ss",
            0.5,
            "-i",
            SAMPLE,
            "-t",
            self.PERIOD_SECONDS,
            *options.split(),
            folder / "swipe.mp4",
        )

    def start(self):
        super().start()
        feed = "ffmpeg -re -stream_loop -1 -i swipe.mp4 -c copy -f rtsp -rtsp_transport tcp"
        self.processes.append(subprocess.Popen([*feed.split(), self.url], cwd=self.folder, **QUIET))


class Listener:
    """Hears every message, as Home Assistant would."""

    def __init__(self, broker):
        self.messages, self.subscribed = [], False
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.reconnect_delay_set(1, 1)
        self.client.on_connect = lambda client, *_: client.subscribe("#")
        self.client.on_subscribe = lambda *_: setattr(self, "subscribed", True)
        self.client.on_message = lambda *given: self.messages.append(given[2])
        self.client.connect("127.0.0.1", broker.port)
        self.client.loop_start()
        wait_for(lambda: self.subscribed)

    def heard(self, ending):
        return [one.payload.decode() for one in self.messages if one.topic.endswith(ending)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()
