"""Cameras on a ribbon, which OpenCV's wheel cannot read: their own programs pipe frames to us."""

import re
import shutil
import subprocess

from edge_runtime.sources.cameras.camera_program import WIDTH, CameraProgram
from edge_runtime.support.errors import GestureError

_MODE = re.compile(r"(\d+)x(\d+) \[([\d.]+) fps - \(\d+, \d+\)/(\d+)x(\d+) crop\]")


def libcamera_modules() -> list[str]:
    """Each Pi camera module, as `rpicam-vid --list-cameras` describes it."""
    if not (program := _rpicam()):
        return []
    try:
        said = subprocess.run(
            [program, "--list-cameras"], capture_output=True, text=True, timeout=10
        )
    except subprocess.TimeoutExpired:
        raise GestureError(f"{program} does not answer. Restart the board.") from None
    return [
        one for one in re.split(r"(?m)^\d+ : ", said.stdout + said.stderr)[1:] if "/usb" not in one
    ]


def libcamera_program(number: int, module: str, lens_position: float | None) -> CameraProgram:
    # Left to itself, libcamera picks a small mode that sees only the middle of the sensor.
    modes = [
        (-int(crop_width) * int(crop_height), int(width), int(height))
        for width, height, fps, crop_width, crop_height in _MODE.findall(module)
        if float(fps) >= 15
    ]
    _, width, height = min(modes, default=(0, 640, 480))
    rows = 8 * round(WIDTH * height / width / 8)
    # Any lens position turns off autofocus, whose hunting looks like motion. "default" is the
    # hyperfocal distance, and a module with a fixed lens ignores it.
    lens = "default" if lens_position is None else lens_position
    options = (
        f"--camera {number} --timeout 0 --nopreview --verbose 0 --flush --codec yuv420 "
        f"--framerate 30 --mode {width}:{height} --width {WIDTH} --height {rows} "
        f"--lens-position {lens} --output -"
    )
    # rpicam-vid gives its yuv420 codec JPEG's colour space.
    return CameraProgram([str(_rpicam()), *options.split()], rows, full_range=True, on_stdout=True)


def argus_program(sensor_id: int, name: str) -> CameraProgram:
    # On the IMX219, 1920x1080 is the middle of the sensor and 1640x1232 is all of it.
    width, height, rows = (1640, 1232, 480) if "imx219" in name else (1920, 1080, 360)
    pipeline = (
        f"gst-launch-1.0 -q nvarguscamerasrc sensor-id={sensor_id} "
        f"! video/x-raw(memory:NVMM),width={width},height={height},framerate=30/1 ! nvvidconv "
        f"! video/x-raw,format=I420,width={WIDTH},height={rows} ! fdsink sync=false"
    )
    # nvarguscamerasrc prints to stdout, so the frames take a descriptor of their own.
    return CameraProgram(pipeline.split(), rows, full_range=False, on_stdout=False)


def _rpicam() -> str | None:
    return shutil.which("rpicam-vid") or shutil.which("libcamera-vid")
