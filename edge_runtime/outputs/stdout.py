"""Each event as a line on stdout."""

import sys

from edge_runtime.cli.logs import write_line
from edge_runtime.outputs.worker import Send, event_json
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError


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
