"""Each event as a line on stdout."""

import sys

from edge_runtime.errors import GestureError
from edge_runtime.logs import write_line
from edge_runtime.outputs.outlet import Send, event_json
from edge_runtime.spotter import Event


def stdout(as_json: bool) -> Send:
    def send(event: Event) -> None:
        text = f"{event.time:8.2f} s  {event.gesture}  {event.confidence:.2f}"
        try:
            write_line(sys.stdout.fileno(), event_json(event) if as_json else text)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise GestureError(f"{error.strerror or error}.") from None

    return send
