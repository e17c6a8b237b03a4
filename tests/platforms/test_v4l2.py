"""A true V4L2 device: Debian's kernel and its `vivid` driver, emulated, on this machine's files."""

import os
import re
import shutil
import subprocess

import pytest

from tests.helpers import PROGRAM, SAMPLE, ok, program
from tests.platforms.tools import unpack_debian

MODULES = "virtio_pci", "9pnet_virtio", "9p", "vivid"
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
for module in /modules/*; do insmod $module; done
mount -t 9p -o trans=virtio,msize=512000,cache=loose,ro host /host
mount -t proc proc /host/proc; mount -t sysfs sys /host/sys; mount -t devtmpfs dev /host/dev
mount -t tmpfs tmp /host/run; cp -a /host{cache} /host/run/cache
export NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/run/cache
chroot /host {program} doctor --camera 0
chroot /host {program} run --camera 0 2>/log &
until grep -q -e Watching -e Error /log; do sleep 1; done
chroot /host {program} doctor --camera 0
kill $!; wait $!; echo "run ended with $?"; cat /log
poweroff -f
"""


@pytest.mark.slow
def test_run_reads_a_v4l2_camera_and_a_second_reader_is_told_who_has_it(tmp_path):
    emulator, modprobe = program("qemu-system-x86_64"), program("modprobe")
    root = unpack_debian(tmp_path, "amd64", "linux-image-amd64", "busybox-static")
    (kernel,) = root.glob("boot/vmlinuz-*")
    release = kernel.name.removeprefix("vmlinuz-")
    subprocess.run([program("depmod"), "-b", root, release], check=True)
    needed = subprocess.check_output(
        [modprobe, "-d", root, "-S", release, "-a", "--show-depends", *MODULES], text=True
    )
    disk = tmp_path / "initramfs"
    for folder in ("bin", "modules", "host", "dev"):
        (disk / folder).mkdir(parents=True)
    for number, module in enumerate(dict.fromkeys(re.findall(r"insmod (\S+)", needed))):
        shutil.copy(module, disk / f"modules/{number:02}.ko")
    shutil.copy(root / "bin/busybox", disk / "bin")
    (disk / "dev/null").touch()
    (disk / "init").write_text(INIT.format(program=PROGRAM, cache=tmp_path / "cache"))
    (disk / "init").chmod(0o755)
    subprocess.run(
        "find . | bin/busybox cpio -o -H newc >../initrd", shell=True, cwd=disk, check=True
    )
    # Compiling under emulation would take many minutes.
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    ok("doctor", "--source", SAMPLE, env=os.environ | generic)
    options = (
        f"-cpu max -m 1500 -nographic -nic none -no-reboot -kernel {kernel} "
        "-virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap "
        f"-initrd {tmp_path}/initrd -append"
    )
    command = [emulator, *options.split(), "console=ttyS0 quiet panic=-1"]
    said = subprocess.check_output(
        command, stdin=subprocess.DEVNULL, text=True, errors="replace", timeout=900
    )
    print(said)
    assert "camera 0 gives 640x" in said
    assert "Watching camera 0" in said
    assert "/dev/video0 is busy: edge-gesture" in said
    assert "run ended with 0" in said
