import shlex
import subprocess

import pytest

from tests.helpers import ROOT, program

UNIT = (ROOT / "deploy/edge-gesture.service").read_text()


def setting(start):
    (line,) = (line for line in UNIT.splitlines() if line.startswith(start))
    return line.removeprefix(start)


def test_the_cache_outlasts_a_boot_and_is_still_writable_on_a_read_only_disk(tmp_path):
    isolated = [program("unshare"), "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run([*isolated, "mount -t tmpfs none /run"], capture_output=True).returncode:
        pytest.skip("this system allows no mount namespace")
    (tmp_path / setting("CacheDirectory=")).mkdir()
    cache, prepare = setting("Environment=XDG_CACHE_HOME="), setting("ExecStartPre=-")

    def boot(mode, *starts):
        script = [
            f"mount -t tmpfs none /run; mkdir /run/{setting('RuntimeDirectory=')}",
            f"mount --bind {shlex.quote(str(tmp_path))} /var/cache",
            f"mount -o remount,bind,{mode} /var/cache",
            *(f"{prepare}; touch {cache}/{name}" for name in starts),
            f"ls {cache}/",
        ]
        return subprocess.check_output([*isolated, "\n".join(script)], text=True).split()

    assert boot("rw", "a", "b") == ["a", "b"]
    assert boot("ro", "c", "d") == ["a", "b", "c", "d"]
    assert boot("rw", "e") == ["a", "b", "e"]
