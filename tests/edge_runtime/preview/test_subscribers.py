"""A mirror's own page, which follows the reports from another origin."""

import threading
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect, sync_playwright

from edge_runtime import Control, Event, State
from edge_runtime.cli.service import Service
from edge_runtime.config import Config, Preview, load_config
from edge_runtime.outputs.message import Message
from edge_runtime.preview.server import PreviewServer
from edge_runtime.preview.subscribers import MOST_SUBSCRIBERS
from tests.helpers import ROOT, SAMPLE, free_port, program, wait_for

TOKEN, MIRROR = "0123456789abcdef", "http://localhost:8080"
SLOW = {"timeout": 30_000}


@contextmanager
def previewing(**settings):
    with ExitStack() as cleanup, closing(PreviewServer(Preview(**settings))) as server:
        server.show = server.add(Service(Config(source=str(SAMPLE)), cleanup)).show
        yield server


@contextmanager
def site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


@contextmanager
def requested(server, path, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            yield response


def test_the_example_page_follows_from_a_named_origin_alone_and_across_a_restart(tmp_path):
    example, port = load_config(ROOT / "examples/mirror.toml", {}).preview, free_port()
    text, address = (ROOT / "examples/mirror.html").read_text(), f"{example.host}:{example.port}"
    assert address in text
    (tmp_path / "index.html").write_text(text.replace(address, f"127.0.0.1:{port}"))
    with site(tmp_path) as named, site(tmp_path) as unnamed, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        mirror, other = browser.new_page(), browser.new_page()
        with previewing(port=port, origins=(named,)) as server:
            server.show(Message(State("awake", True, 0)))
            mirror.goto(named)
            other.goto(unnamed)
            expect(mirror.locator("#hint")).to_contain_text("Swipe", **SLOW)
            expect(other.locator("#hint")).to_contain_text("not answering", **SLOW)
            server.show(Message(Event("swipe_right", 1, 0, 1, 1)))
            for phase, turns in (("start", 0), ("move", 1), ("move", 2.5), ("end", 2.5)):
                server.show(Message(Control("dial", phase, turns, 1)))
            expect(mirror.locator("#volume")).to_have_js_property("value", 75, **SLOW)
            assert [page.inner_text("#page") for page in (mirror, other)] == ["Calendar", "Clock"]
        expect(mirror.locator("#hint")).to_contain_text("not answering", **SLOW)
        with previewing(port=port, origins=(named,)):
            expect(mirror.locator("#hint")).to_contain_text("Show a palm", **SLOW)


def test_a_named_origin_gets_no_picture_and_still_needs_the_token():
    def answer(path, origin=MIRROR):
        with requested(server, path, Origin=origin) as response:
            return response.status, response.getheader("Access-Control-Allow-Origin")

    with previewing(port=0, token=TOKEN, origins=(MIRROR,)) as server:
        assert answer(f"/events?token={TOKEN}") == (200, MIRROR)
        assert answer("/events")[0] == 403
        for origin in ("null", f"{MIRROR}1", "https://localhost:8080"):
            assert answer(f"/events?token={TOKEN}", origin) == (403, None)
        for path in ("/", "/state", "/cameras"):
            assert answer(f"{path}?token={TOKEN}") == (403, None)


def test_subscribers_cannot_use_up_the_page_and_one_that_leaves_makes_room():
    def is_admitted():
        with requested(server, "/events") as response:
            return response.readline().startswith(b"retry")

    with previewing(port=0) as server:
        with ExitStack() as subscribers:
            for _ in range(MOST_SUBSCRIBERS):
                subscribers.enter_context(requested(server, "/events"))
            assert not is_admitted()
            with requested(server, "/") as response:
                assert response.status == 200
        wait_for(is_admitted)
