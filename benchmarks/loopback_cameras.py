"""Cameras on this machine's loopback address, which play frames in a loop at 30 a second."""

import itertools
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from edge_runtime.support.arrays import Image

FPS = 30
JPEG_QUALITY, H264_BITS_A_SECOND = 80, 4_000_000


@contextmanager
def mjpeg_camera(frames: Iterable[Image]) -> Iterator[str]:
    """Yields the address of MJPEG over HTTP."""
    parts = mjpeg_parts(frames)
    with mjpeg_server(lambda _: itertools.cycle(parts)) as url:
        yield f"{url}/stream"


def mjpeg_parts(frames: Iterable[Image]) -> list[bytes]:
    head = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
    quality = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY]
    jpegs = (cv2.imencode(".jpg", frame, quality)[1].tobytes() for frame in frames)
    return [head % len(jpeg) + jpeg + b"\r\n" for jpeg in jpegs]


@contextmanager
def mjpeg_server(parts_at: Callable[[str], Iterable[bytes]]) -> Iterator[str]:
    """Yields its address. `parts_at` gives the stream of each path."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=next")
            self.end_headers()
            began = time.monotonic()
            with suppress(ConnectionError):
                for number, part in enumerate(parts_at(self.path), 1):
                    self.wfile.write(part)
                    time.sleep(max(began + number / FPS - time.monotonic(), 0))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def rtsp_camera(frames: Iterable[Image]) -> Iterator[str]:
    """Yields the address of H.264 over RTSP, with one keyframe in each loop. It needs mediamtx."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        place = f"127.0.0.1:{free.getsockname()[1]}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        _encode(frames, folder / "loop.mp4")
        others = "".join(f"{name}: false\n" for name in ("rtmp", "hls", "webrtc", "srt"))
        (folder / "mediamtx.yml").write_text(
            f"rtspAddress: {place}\nrtspTransports: [tcp]\n{others}paths:\n  all_others:\n"
        )
        log, url = folder / "log", f"rtsp://{place}/stream"
        feed = "ffmpeg -nostdin -v error -re -stream_loop -1 -i loop.mp4 -c copy -f rtsp"
        output = stack.enter_context(log.open("w"))
        for command, ready in (
            (["mediamtx"], "[RTSP]"),
            ([*feed.split(), "-rtsp_transport", "tcp", url], "is publishing"),
        ):
            process = subprocess.Popen(command, cwd=folder, stdout=output)
            stack.callback(stack.enter_context(process).kill)
            while ready not in log.read_text():
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} failed. {log.read_text()}")
                time.sleep(0.05)
        yield url


def _encode(frames: Iterable[Image], video: Path) -> None:
    pictures = [cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420) for frame in frames]
    rows, width = pictures[0].shape
    command = (
        f"ffmpeg -v error -f rawvideo -pix_fmt yuv420p -s {width}x{rows * 2 // 3} -r {FPS} -i - "
        f"-c:v libx264 -preset veryfast -bf 0 -b:v {H264_BITS_A_SECOND}"
    )
    data = b"".join(picture.tobytes() for picture in pictures)
    subprocess.run([*command.split(), video], input=data, check=True)
