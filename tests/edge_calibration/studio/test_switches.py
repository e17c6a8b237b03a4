"""Switching gestures and controls on, for one camera of several."""

from dataclasses import replace

from playwright.sync_api import expect, sync_playwright

from benchmarks.rendered_controls import dial_scene
from edge_runtime.config import load_configs
from edge_runtime.model.file import BUNDLED_MODEL, Model, with_card
from tests.edge_calibration.studio.harness import PATIENCE, Studio, camera_showing
from tests.edge_runtime.servers import Listener, Mosquitto
from tests.helpers import SAMPLE, program, refused, wait_for

SLOW = {"timeout": 1000 * PATIENCE}


def test_the_page_switches_on_a_gesture_on_request_and_shows_a_dial(tmp_path):
    model, frames = Model.open(BUNDLED_MODEL), [frame for frame, _ in dial_scene([8]).frames]
    card = replace(model.card, on_request=(*model.card.on_request, "wave"))
    (tmp_path / "shy.tflite").write_bytes(with_card(model.network, card))
    with (
        camera_showing(frames[0]) as camera,
        Studio(tmp_path, "--source", camera.url, "--model", tmp_path / "shy.tflite") as studio,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(f"{studio.link}#try")
        expect(page.get_by_role("slider")).to_have_count(4, **SLOW)
        page.get_by_role("button", name="wave", exact=True).click()
        expect(page.get_by_label("Sensitivity of wave")).to_be_visible(**SLOW)
        page.get_by_role("checkbox", name="dial").click()
        expect(page.get_by_role("checkbox", name="dial")).to_be_checked(**SLOW)
        (config,) = load_configs(tmp_path / "settings.toml", {})
        assert (len(config.gestures), config.gestures[-1], config.controls) == (
            5,
            "wave",
            ("dial",),
        )
        camera.play(frames)
        expect(page.locator(".caption")).to_contain_text("turns", **SLOW)
        studio.post("control", control="dial", on=False)
        wait_for(lambda: any('"end"' in line and "dial" in line for line in studio.printed))
        studio.post("gesture", gesture="wave", on=False)
    (config,) = load_configs(tmp_path / "settings.toml", {})
    assert (config.gestures, config.controls) == ((), ())


def test_it_changes_its_own_camera_alone_and_has_the_last_word_on_a_sensitivity(tmp_path):
    def threshold(name):
        return {one["name"]: one["threshold"] for one in studio.get("state")["gestures"]}[name]

    with Mosquitto(tmp_path) as broker, Listener(broker) as listener:
        (settings := tmp_path / "settings.toml").write_text(
            f"source = '{SAMPLE}'\ngestures = ['wave', 'swipe_up']\nthresholds.swipe_up = 0.7\n"
            f"[mqtt]\nurl = '{broker.url}'\n[[command]]\nrun = ['true']\n"
            "[cameras.hall]\n[cameras.den]\n[[cameras.den.command]]\nrun = ['true']\n"
        )
        hall, _ = load_configs(settings, {})
        assert "hall, den" in refused("studio", "--data", tmp_path)
        with Studio(tmp_path, "--camera", "den") as studio:
            usual = threshold("wave")
            listener.client.publish("edge-gesture/den/sensitivity/wave/set", 13)
            wait_for(lambda: threshold("wave") == 0.87)
            studio.post("threshold", gesture="wave", threshold=None)
            assert threshold("wave") == usual
            assert "general setting" in studio.refusal(
                "threshold", gesture="swipe_up", threshold=None
            )
            studio.post("threshold", gesture="swipe_up", threshold=0.8)
            wait_for(lambda: listener.heard("sensitivity/swipe_up")[-1] == "20")
            for output in range(3):
                studio.post("route", gesture="wave", output=output, on=False)
            assert studio.get("state")["unsaved"] == ["command"]
            studio.post("gesture", gesture="wave", on=False)
            assert "must stay on" in studio.refusal("gesture", gesture="swipe_up", on=False)
    unchanged, den = load_configs(settings, {})
    assert unchanged == replace(hall, json=True)
    assert (den.gestures, den.thresholds) == (("swipe_up",), {"swipe_up": 0.8})
    assert [output.gestures for output in den.outputs] == [("swipe_up",), (), ("swipe_up",)]
