import itertools
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
import waitress.trigger
from playwright.sync_api import expect, sync_playwright

from benchmarks.rendered_controls import dial_scene
from edge_runtime import GestureError
from edge_runtime.cli.service import Service
from edge_runtime.config import Config, Preview
from edge_runtime.model.file import BUNDLED_MODEL, Model, with_card
from edge_runtime.preview.server import PreviewServer
from tests.edge_calibration.studio.harness import camera_showing
from tests.edge_runtime.servers import Mediamtx
from tests.helpers import SAMPLE, Running, free_port, program, wait_for

ODD, TOKEN = "<b>a/#</b>", "0123456789abcdef"


def status(server, path="/", **headers):
    with closing(HTTPConnection("127.0.0.1", urlsplit(server.url).port, timeout=20)) as connection:
        connection.request(
            "GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()}
        )
        return connection.getresponse().status


def test_the_page_shows_a_live_stream_and_a_gestures_name_stays_text(tmp_path):
    model, port = Model.open(BUNDLED_MODEL), free_port()
    labels = tuple(ODD if name == "swipe_left" else name for name in model.card.labels)
    thresholds = dict(
        zip([one for one in labels if one != "none"], model.card.thresholds.values(), strict=True)
    )
    card = replace(model.card, labels=labels, thresholds=thresholds)
    (tmp_path / "odd.tflite").write_bytes(with_card(model.network, card))
    (tmp_path / "run.toml").write_text(
        f'model = "odd.tflite"\n[preview]\nport = {port}\ntoken = "{TOKEN}"'
    )
    with (
        Mediamtx(tmp_path) as camera,
        Running("--config", tmp_path / "run.toml", "--source", camera.url) as running,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        wait_for(lambda: running.said("Watching"))
        page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
        expect(page.locator("#events")).to_contain_text(ODD, timeout=30_000)
        expect(page.locator("#scores tr")).to_have_count(5)
        expect(page.locator("#motion")).to_have_js_property("naturalWidth", 160)
        page.screenshot(path=tmp_path / "page.png")
        assert page.locator("b").count() == 0
        assert TOKEN not in page.url
        camera.kill()
        expect(page.locator("#why")).to_contain_text("rtsp://127.0.0.1", timeout=30_000)
        assert "hunter2" not in page.content()
        assert not running.said(TOKEN)


def test_every_camera_is_on_one_page_that_fits_a_phone(tmp_path):
    frames, port = [frame for frame, _ in dial_scene([8]).frames], free_port()
    with camera_showing(frames[0]) as camera, sync_playwright() as playwright:
        (tmp_path / "run.toml").write_text(
            f"preview.port = {port}\ncameras.lost.source = 'lost.mp4'\n"
            f"[cameras.'{ODD}']\nsource = '{camera.url}'\ncontrols = ['dial']\ngestures = ['wave']"
        )
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 844})
        with Running("--config", tmp_path / "run.toml") as running:
            wait_for(lambda: running.said("Watching"))
            page.goto(f"http://127.0.0.1:{port}/")
            expect(page.locator("#why")).to_contain_text("lost.mp4", timeout=30_000)
            (tile := page.get_by_role("button", name=ODD)).click()
            expect(tile.locator("img")).to_have_js_property("naturalWidth", 240, timeout=30_000)
            expect(page.locator("#scores tr")).to_have_count(1, timeout=30_000)
            camera.play(frames)
            expect(page.locator("#values")).to_contain_text("turns", timeout=30_000)
            assert page.locator("b").count() == 0
            assert page.evaluate("() => document.documentElement.scrollWidth") == 390


def test_other_sites_are_refused():
    with closing(PreviewServer(Preview(port=0))) as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert status(server) == 200
        assert status(server, Host="rebound.example") == 403
        assert status(server, Origin="http://other.example") == 403
        for malformed in ("http://[", "http://[x]", "null", "//"):
            assert status(server, Origin=malformed) == 403
            assert status(server, Host=malformed) in (400, 403)
        assert status(server, Origin=server.url.rstrip("/")) == 200
        assert status(server, Sec_Fetch_Site="cross-site") == 403


def test_another_address_needs_a_token_and_a_token_is_checked():
    with pytest.raises(GestureError, match=r"preview\.token"):
        PreviewServer(Preview("0.0.0.0"))
    with closing(PreviewServer(Preview(port=0, token=TOKEN))) as server:
        assert [status(server, path) for path in ("/", "/state", "/?token=%C3%A9")] == [403] * 3
        assert status(server, Cookie=f"edge-gesture-token={TOKEN}") == 200


@pytest.mark.parametrize("path", ["/state", "/cameras"])
def test_a_picture_is_made_only_for_a_waiting_browser(sample, monkeypatch, path):
    made = []
    monkeypatch.setattr(cv2, "imencode", lambda *_: (made.append(1), np.zeros(1)))
    with closing(PreviewServer(Preview(port=0))) as server, ExitStack() as cleanup:
        service, seconds = Service(Config(source=str(SAMPLE)), cleanup), itertools.count(0, 0.1)
        service.panel = server.add(service)
        service.take(sample[0][0], next(seconds))
        assert made == []
        browser = threading.Thread(target=status, args=(server, path))
        browser.start()
        wait_for(lambda: service.take(sample[0][0], next(seconds)) or made)
        browser.join()
        service.take(sample[0][0], next(seconds))
    assert made == [1]


def test_closing_while_an_answer_wakes_the_server_frees_the_port_and_the_threads(monkeypatch):
    wake = waitress.trigger.trigger._physical_pull

    def wake_after_an_answer_has(trigger):
        wake(trigger)
        time.sleep(0.2)
        wake(trigger)

    before, port = set(threading.enumerate()), free_port()
    with closing(PreviewServer(Preview(port=port))):
        monkeypatch.setattr(waitress.trigger.trigger, "_physical_pull", wake_after_an_answer_has)
    wait_for(lambda: set(threading.enumerate()) <= before)
    with closing(PreviewServer(Preview(port=port))) as server:
        assert status(server) == 200


def test_it_says_why_nothing_fires_and_lists_only_what_can(sample):
    def why(frame, seconds):
        service.take(frame, seconds)
        return service.readings(frame, seconds)["why"]

    with ExitStack() as cleanup:
        service = Service(Config(source=str(SAMPLE), gestures=("wave",), wake="swipe_up"), cleanup)
        reasons = {why(*timed) for timed in sample[:60]}
        assert "Nothing is moving." in reasons
        assert "Saw swipe_left, but it is not among the allowed gestures." in reasons
        frame, seconds = sample[59]
        assert [row[0] for row in service.readings(frame, seconds)["scores"]] == [
            "wave",
            "swipe_up",
        ]
        assert "too dark" in service.readings(frame // 10, seconds)["why"]
        assert "Only 3.0 frames" in [why(frame, seconds + step / 3) for step in range(1, 40)][-1]
