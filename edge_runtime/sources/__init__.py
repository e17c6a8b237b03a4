"""Where frames come from. Every source yields BGR frames with seconds since its first one."""

from edge_runtime.sources.camera import read_camera
from edge_runtime.sources.recordings import TimedFrames, mirrored, read_recording

__all__ = ["TimedFrames", "mirrored", "read_camera", "read_recording"]
