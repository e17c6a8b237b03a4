"""Turn slides under X11: edge-gesture run --json | python examples/slide_show.py"""

import json
import subprocess
import sys

KEYS = {"swipe_left": "Next", "swipe_right": "Prior"}

for line in sys.stdin:
    if key := KEYS.get(json.loads(line)["gesture"]):
        subprocess.run(["xdotool", "key", key], check=True)
