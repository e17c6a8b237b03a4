"""Where frames come from. Every source yields BGR frames with seconds since its first one."""

from edge_runtime.sources.files.recordings import Recording, read_recording
from edge_runtime.sources.source import Source
from edge_runtime.support.arrays import TimedFrames

__all__ = ["Recording", "Source", "TimedFrames", "read_recording"]
