"""One camera's part of the preview page. It looks at no frame while nobody is watching."""

from collections import deque
from collections.abc import Callable
from typing import Any

from edge_runtime import State
from edge_runtime.cli.service import Service
from edge_runtime.frames import AnyFrame
from edge_runtime.outputs.message import Message
from edge_runtime.preview.on_demand import OnDemand
from edge_runtime.preview.snapshot import data_uri, page_sized, pictures

MOST_EVENTS, THUMBNAIL_WIDTH = 12, 240


class Panel:
    def __init__(self, service: Service, publish: Callable[[Message], None]) -> None:
        self._service, self._publish = service, publish
        self._events: deque[Message] = deque(maxlen=MOST_EVENTS)
        self._details, self.thumbnails = OnDemand[dict[str, Any]](), OnDemand[str]()
        self.states: dict[str, Message] = {}
        """The latest report of each, for a page that subscribes later."""

    def offer(self, frame: AnyFrame, seconds: float) -> None:
        self._details.offer(lambda: self._seen(frame, seconds))
        self.thumbnails.offer(lambda: data_uri(page_sized(frame, THUMBNAIL_WIDTH)))

    def show(self, message: Message) -> None:
        if message.kind == "gesture":
            self._events.append(message)
        elif isinstance(message.report, State):
            self.states[message.name] = message
        self._publish(message)

    def details(self) -> dict[str, Any]:
        seen = self._details.fresh() or {"why": "No frames are arriving."}
        trouble = {"why": self._service.trouble} if self._service.trouble else {}
        return seen | trouble | {"events": [message.fields() for message in list(self._events)]}

    def summary(self) -> dict[str, Any]:
        return {
            "name": self._service.config.name,
            "trouble": self._service.trouble,
            "event": self._events[-1].fields() if self._events else None,
        }

    def _seen(self, frame: AnyFrame, seconds: float) -> dict[str, Any]:
        drawn = pictures(self._service.recognizer, frame, seconds)
        return self._service.readings(frame, seconds) | {"pictures": drawn}
