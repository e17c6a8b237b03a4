"""Making other Pythons and other machines' file systems, without changing this one."""

import subprocess
import sys

from tests.helpers import program


def uv(*arguments, **options):
    subprocess.run(
        [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True, **options
    )


def environment(folder, python, *requirements):
    """A new environment's `bin`."""
    uv("venv", "--python", python, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", *requirements, cwd=folder)
    return folder / "venv/bin"


def unpack_debian(folder, architecture, *packages):
    """Unpack `packages`, and all that they need, into `folder / "root"`."""
    for part in ("lists/partial", "archives/partial", "root"):
        (folder / part).mkdir(parents=True)
    (folder / "status").touch()
    settings = {
        "APT::Architecture": architecture,
        "APT::Architectures::": architecture,
        "Dir::State::Lists": folder / "lists",
        "Dir::State::status": folder / "status",
        "Dir::Cache": folder,
    }
    apt = [program("apt-get"), "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run(
        [*apt, "install", "--download-only", "--no-install-recommends", *packages], check=True
    )
    for package in folder.glob("archives/*.deb"):
        subprocess.run(["dpkg", "-x", package, folder / "root"], check=True)
    return folder / "root"
