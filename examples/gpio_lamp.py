"""A wave toggles GPIO pin 17: python examples/gpio_lamp.py [VIDEO]"""

import sys

from gpiozero import LED

from edge_runtime import Recognizer
from edge_runtime.sources import Source

source = Source(sys.argv[1] if len(sys.argv) > 1 else 0)
with LED(17) as lamp:
    for _ in Recognizer(gestures=["wave"]).events(source.frames()):
        lamp.toggle()
        print("on" if lamp.is_lit else "off")
