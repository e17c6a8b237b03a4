import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT, SAMPLE, ok, program

EXAMPLES = ROOT / "examples"


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """What stand-ins for the desktop's programs were asked to do."""
    for name in ("playerctl", "xdotool"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return lambda: (tmp_path / "calls").read_text().splitlines()


def test_media_keys(calls):
    ok("run", "--config", EXAMPLES / "media_keys.toml", "--source", SAMPLE)
    assert calls() == ["next", "previous", "play-pause"]


def test_slide_show(calls):
    events = ok("run", "--source", SAMPLE, "--json")
    subprocess.run(
        [sys.executable, EXAMPLES / "slide_show.py"], input=events, text=True, check=True
    )
    assert calls() == ["key Next", "key Prior"]


def test_gpio_lamp(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    assert subprocess.check_output([sys.executable, EXAMPLES / "gpio_lamp.py", SAMPLE]) == b"on\n"


def test_systemd_accepts_the_unit(tmp_path):
    unit = (ROOT / "deploy/edge-gesture.service").read_text()
    (tmp_path / "x.service").write_text(unit.replace("/opt/edge-gesture", sys.prefix))
    done = subprocess.run(
        [program("systemd-analyze"), "verify", tmp_path / "x.service"], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
