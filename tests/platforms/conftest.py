import subprocess

import pytest

from tests.helpers import ROOT
from tests.platforms.tools import uv


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT, stderr=subprocess.DEVNULL)
    return next(folder.glob("*.whl"))
