"""Where frames come from. Every source yields BGR frames with seconds since its first one.

FFmpeg takes 19 MB and a tenth of a second to load, so only the sources that need it import it.
"""

from edge_runtime.sources.files.recordings import Recording, read_recording
from edge_runtime.sources.source import Source
from edge_runtime.support.arrays import TimedFrames

__all__ = ["Recording", "Source", "TimedFrames", "read_recording"]
