"""A person's first visit, on a phone."""

import itertools
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from edge_calibration.data.dataset import load_clips
from edge_runtime.config import load_config
from edge_runtime.model.file import Model
from tests.edge_calibration.studio.harness import PATIENCE, Studio, camera_showing, circles
from tests.helpers import program, wait_for

NAME = "<b>円</b>"
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
SLOW = {"timeout": 1000 * PATIENCE}


def drag(page, start, end):
    """Between two places of the picture, in shares of it as it is shown."""
    box = page.locator(".canvas").bounding_box()
    for (x, y), press in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        press()


def test_from_an_empty_folder_to_a_taught_gesture_that_fires(tmp_path):
    data, performances, problems = tmp_path / "data", itertools.cycle(circles()), []
    with (
        camera_showing(circles()[0][0]) as camera,
        Studio(data, "--source", camera.url) as studio,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page(**PHONE)
        page.set_default_timeout(SLOW["timeout"])
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))

        def press(name, role="button"):
            page.get_by_role(role, name=name, exact=True).click()

        page.goto(studio.link)
        press("Add a mask")
        drag(page, (0.0, 0.0), (0.1, 0.2))
        expect(page.get_by_text("Mask 1")).to_be_visible(**SLOW)
        assert studio.token not in page.url

        press("Record", "link")
        page.get_by_label("The gesture's name").fill(NAME)
        press("Add")
        card = page.get_by_role("region", name=NAME)
        card.get_by_label("How much").select_option("5")
        press("Record")
        wait_for(lambda: studio.get("live")["job"])
        expect(page.get_by_role("timer")).to_be_visible(**SLOW)
        while (job := studio.get("live")["job"])["running"]:
            if job["cue"] == "Go":
                camera.perform(next(performances))
                wait_for(lambda: studio.get("live")["job"]["cue"] != "Go", PATIENCE)
        expect(card).to_contain_text("5 takes", **SLOW)
        press("Replay take 2")
        expect(page.get_by_alt_text("The replay")).to_have_js_property("naturalHeight", 144, **SLOW)
        press("Close")

        press("Teach", "link")
        press("Teach")
        expect(page.locator(".score")).to_contain_text(re.compile(r"\d of 5"), **SLOW)

        press("Try", "link")
        studio.fires(camera, itertools.islice(performances, 8))
        expect(page.get_by_role("region", name="Events")).to_contain_text(NAME, **SLOW)
        page.get_by_role("slider").fill("25")
        wait_for(lambda: studio.get("state")["gestures"][0]["threshold"] == 0.75)
        page.screenshot(path=tmp_path / "try.png")
        assert page.locator("b").count() == 0
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390
        assert "hunter" not in page.content()
    assert problems == []

    config = load_config(data / "settings.toml", {})
    assert config.masks[0] == pytest.approx((0.9, 0, 0.1, 0.2), abs=0.01)
    assert (config.thresholds, config.source) == ({NAME: 0.75}, None)
    assert set(Model.open(config.model).card.thresholds) == {NAME}
    assert [clip.label for clip in load_clips(data)] == [NAME] * 5
