"""Each report as a line on stdout."""

import sys

from edge_runtime.cli.logs import write_line
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.worker import Send
from edge_runtime.support.errors import GestureError


def stdout(as_json: bool) -> Send:
    def send(message: Message) -> None:
        try:
            write_line(sys.stdout.fileno(), message.json() if as_json else _text(message))
        except BrokenPipeError:
            raise
        except OSError as error:
            raise GestureError(f"{error.strerror or error}.") from None

    return send


def _text(message: Message) -> str:
    time = f"{message.report.time:8.2f} s"
    columns = time, message.camera, message.name, message.phase, message.value_text
    return "  ".join(filter(None, columns))
