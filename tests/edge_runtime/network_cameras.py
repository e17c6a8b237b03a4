"""Cameras on loopback: an HTTP server of our own, and mediamtx."""

import base64
import contextlib
import hashlib
import itertools
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import parse_http_list, parse_keqv_list

from tests.helpers import free_port, listening, program, wait_for

USER, PASSWORD, LOGIN = "me", "hunter/2", "me:hunter%2F2"


def certificate(folder, name="IP:127.0.0.1"):
    """A self-signed certificate, with its key beside it."""
    folder.mkdir(exist_ok=True)
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=camera"
    files = f"-keyout server.key -out server.crt -addext subjectAltName={name}"
    subprocess.run([program("openssl"), *make.split(), *files.split()], cwd=folder, check=True)
    return folder / "server.crt"


def paced(parts, fps=15):
    began = time.monotonic()
    for number, part in enumerate(itertools.cycle(parts), 1):
        yield part
        time.sleep(max(0, began + number / fps - time.monotonic()))


@contextlib.contextmanager
def http_camera(answer, login=None, cert=None):
    """Serves `answer(path)`: a status, headers and chunks. `logins` keeps each request's."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.logins.append(given := self.headers.get("Authorization"))
            if login and not _accepted(login, given or ""):
                extra = ', nonce="abc", qop="auth"' * (login == "Digest")
                status, headers, chunks = 401, {"WWW-Authenticate": f'{login} realm="c"{extra}'}, []
            else:
                status, headers, chunks = answer(self.path)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            with contextlib.suppress(OSError):
                self.end_headers()
                for chunk in chunks:
                    self.wfile.write(chunk)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if cert:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(cert, cert.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.logins, server.url = [], f"http{'s' * bool(cert)}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _accepted(scheme, given):
    if scheme == "Basic" or not given.startswith("Digest "):
        return given == f"{scheme} {base64.b64encode(f'{USER}:{PASSWORD}'.encode()).decode()}"

    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    said = parse_keqv_list(parse_http_list(given.removeprefix("Digest ")))
    secret, request = md5(USER, "c", PASSWORD), md5("GET", said["uri"])
    return said["response"] == md5(secret, "abc", said["nc"], said["cnonce"], "auth", request)


@contextlib.contextmanager
def rtsp_camera(folder, video, login="basic", cert=None):
    """Yields the address at which mediamtx plays `video` in a loop."""
    port, tls_port = free_port(), free_port()
    settings = [
        f"rtspAddress: 127.0.0.1:{port}\nrtspsAddress: 127.0.0.1:{tls_port}",
        f"rtspTransports: [tcp]\nrtspAuthMethods: [{login}]",
        *(f"{name}: false" for name in ("rtmp", "hls", "webrtc", "srt")),
        "authInternalUsers:\n- user: me\n  pass: hunter2",
        "  permissions: [{action: publish}, {action: read}]\npaths:\n  all_others:",
    ]
    if cert:
        key = cert.with_suffix(".key")
        settings += [f"rtspEncryption: optional\nrtspServerCert: {cert}\nrtspServerKey: {key}"]
    (folder / "mediamtx.yml").write_text("\n".join(settings))
    url, log = f"rtsp://me:hunter2@127.0.0.1:{port}/cam", folder / "mediamtx.log"
    feed = f"-nostdin -v error -re -stream_loop -1 -i {video} -c copy -f rtsp -rtsp_transport tcp"
    with contextlib.ExitStack() as stack:

        def start(*command, **options):
            stack.callback(stack.enter_context(subprocess.Popen(command, **options)).kill)

        start(program("mediamtx"), cwd=folder, stdout=stack.enter_context(log.open("w")))
        wait_for(lambda: listening(port))
        start(program("ffmpeg"), *feed.split(), url)
        wait_for(lambda: "is publishing" in log.read_text())
        yield f"rtsps://me:hunter2@127.0.0.1:{tls_port}/cam" if cert else url
