"""A report as the outputs get it, with its camera and its time of day."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from edge_runtime import Control, Event, Report


@dataclass(frozen=True)
class Message:
    report: Report
    camera: str | None = None
    time_of_day: datetime | None = None
    """A recording has none, so that it gives the same lines every time."""

    @property
    def kind(self) -> str:
        """It is also the JSON field that holds the name."""
        if isinstance(self.report, Event):
            return "gesture"
        return "control" if isinstance(self.report, Control) else "state"

    @property
    def name(self) -> str:
        return str(getattr(self.report, self.kind))

    @property
    def phase(self) -> str | None:
        return self.report.phase if isinstance(self.report, Control) else None

    @property
    def value_text(self) -> str:
        """An event's confidence, a dial's turns, a slider's dx and dy, or a state's on or off."""
        report = self.report
        if isinstance(report, Event):
            return f"{report.confidence:.2f}"
        if not isinstance(report, Control):
            return "on" if report.value else "off"
        numbers = report.value if isinstance(report.value, tuple) else (report.value,)
        return ",".join(f"{round(number, 3) + 0:.3f}" for number in numbers)

    def fields(self) -> dict[str, Any]:
        fields = {name: _rounded(value) for name, value in asdict(self.report).items()}
        if self.time_of_day:
            fields["time_of_day"] = self.time_of_day.isoformat(timespec="milliseconds")
        return fields | ({"camera": self.camera} if self.camera else {})

    def json(self, **more: str) -> str:
        return json.dumps(self.fields() | more)


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_rounded, value))
    return round(value, 4) + 0 if isinstance(value, float) else value  # Adding 0 turns -0 into 0.
