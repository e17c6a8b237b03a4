import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.edge_runtime.servers import Mosquitto
from tests.helpers import ROOT, program, wait_for

PACKAGES = ["homeassistant==2026.12.4", "paho-mqtt==2.1.0", "aiohasupervisor==0.11.0"]
"""The last two are those that its MQTT integration would install for itself."""
BUILD, PATIENCE = ROOT / "build", 120


@pytest.fixture(scope="session")
def python():
    """That of a venv with Home Assistant, which needs a newer Python than edge-gesture takes."""
    venv, uv = BUILD / "home-assistant", Path(sys.executable).with_name("uv")
    base = shutil.which("python3.14") or BUILD / "python3.14/bin/python"
    if not Path(base).exists():
        create = [program("micromamba"), "create", "--quiet", "--yes", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", BUILD / "python3.14", "python=3.14"], check=True)
    subprocess.run([uv, "venv", "--quiet", "--allow-existing", "--python", base, venv], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", venv, *PACKAGES], check=True)
    return venv / "bin/python"


class HomeAssistant:
    def __init__(self, process, broker):
        self._process, self.broker = process, broker

    def states(self, call=None):
        print(json.dumps(call), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def call(self, service, entity, **data):
        self.states([*service.split("."), {"entity_id": entity, **data}])

    def get(self, entity, attribute=None):
        found = self.states().get(entity)
        return found and (found["attributes"].get(attribute) if attribute else found["state"])

    def wait(self, entity, wanted, attribute=None):
        wait_for(lambda: self.get(entity, attribute) == wanted, PATIENCE)


@pytest.fixture
def home(python, tmp_path, request, monkeypatch):
    """It has the blueprints, and the module's AUTOMATIONS. It must log no fault of ours."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    shutil.copytree(ROOT / "examples/home-assistant", tmp_path / "blueprints/automation")
    automations = [
        {"use_blueprint": {"path": path, "input": inputs}}
        for path, inputs in request.module.AUTOMATIONS
    ]
    (tmp_path / "configuration.yaml").write_text(json.dumps({"automation": automations}))
    with (
        Mosquitto(tmp_path) as broker,
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(
            [python, Path(__file__).with_name("serve.py"), tmp_path, str(broker.port)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        (running := HomeAssistant(process, broker)).states()
        yield running
    lines = (tmp_path / "log").read_text().splitlines()
    assert [line for line in lines if "attach a device" not in line] == []  # As the demo does.
