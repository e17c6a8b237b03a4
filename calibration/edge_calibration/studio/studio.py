"""What a person can do in the studio, beyond changing a setting."""

import getpass
import re
from concurrent.futures import wait
from functools import partial
from pathlib import Path

from edge_calibration.data.names import spellings
from edge_calibration.record.names import checked_name
from edge_calibration.studio.actions.jobs import Job, Jobs
from edge_calibration.studio.actions.recording import Session
from edge_calibration.studio.actions.teaching import teach_apart
from edge_calibration.studio.actions.tuning import Tuning
from edge_calibration.studio.service import StudioService
from edge_calibration.studio.storage.models import (
    delete_model,
    for_page,
    next_model_path,
    write_report,
)
from edge_calibration.studio.storage.settings_file import SettingsFile
from edge_calibration.studio.storage.takes import Takes
from edge_calibration.studio.storage.upload import Upload
from edge_runtime import Event
from edge_runtime.model.card import NONE
from edge_runtime.recognition.event_filter import check_gestures
from edge_runtime.support.errors import GestureError

TEST_SECONDS = 10.0
_CODE = r"^-|[^\w\x80-\U0010ffff-]"
"""What a shell or a program could take for more than a word."""


def usual_person() -> str:
    """As for `record`, it is the login. A container's user may have none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "me"


class Studio:
    def __init__(self, service: StudioService, data: Path, settings: SettingsFile) -> None:
        self.service, self.settings = service, settings
        self.takes, self.tuning, self.jobs = Takes(data), Tuning(service, settings), Jobs()
        self.upload = Upload(data)

    def close(self) -> None:
        self.jobs.close()
        self.upload.discard()

    def record(self, gesture: str, count: int, person: str) -> None:
        if (session := self.session(gesture, person)).label == NONE:
            raise GestureError(f"{NONE} means no gesture. Choose another name, or learn the room.")
        self.jobs.start("record", partial(session.record, self.service.feed, count))

    def learn_room(self, seconds: float, person: str) -> None:
        session = self.session(NONE, person)
        self.jobs.start("room", partial(session.record_room, self.service.feed, seconds))

    def import_video(self, gesture: str, mirror: bool, person: str) -> None:
        session, video = self.session(gesture, person), self.upload.finished()

        def work(job: Job) -> str:
            try:
                return session.cut_video(video, mirror, job)
            finally:
                self.upload.discard()

        self.jobs.start("import", work)

    def delete(self, takes: tuple[str, ...]) -> None:
        self.jobs.require_idle()
        self.takes.delete(takes)

    def mark(self, number: int, label: str, person: str) -> None:
        """Save an event's seconds as a take of `label`, which is `none` for a false event."""
        self.jobs.require_idle()
        entry, session = self.service.events.find(number), self.session(label, person)
        if entry.marked:
            raise GestureError("That event is already saved. Delete its take to undo that.")
        self.takes.add(session.label, session.person, entry.clip(trimmed=session.label != NONE))
        entry.marked = session.label

    def teach(self, keep_bundled: bool) -> None:
        self.jobs.start("teach", partial(self._teach, keep_bundled))

    def test(self, gesture: str) -> list[tuple[str, str | None]]:
        """Send a made-up event where a real one would go. Each output, and why it failed."""
        check_gestures([gesture], self.service.recognizer.gestures)
        now = self.service.seconds
        outcomes = self.service.router.offer(
            self.service.message(Event(gesture, 1.0, now, now, now))
        )
        wait(outcomes.values(), TEST_SECONDS)
        return [
            (worker.name, outcome.result() if outcome.done() else "it has not finished yet.")
            for worker, outcome in outcomes.items()
        ]

    def session(self, gesture: str, person: str) -> Session:
        """The label is spelt as the data set or the model already spells it."""
        known = [*self.service.recognizer.thresholds, NONE]
        known += [clip.label for clip in self.takes.listed().values()]
        label = spellings([name := checked_name(gesture)], known)[name]
        words = [word for command in self.service.config.command for word in command.run]
        if label not in known and re.search(_CODE, label) and "{gesture}" in " ".join(words):
            raise GestureError(
                "A command is given the gesture's name, so use only letters, digits, _ and -, "
                "and no - at the start."
            )
        return Session(self.takes, label, checked_name(person or usual_person()))

    def _teach(self, keep_bundled: bool, job: Job) -> str:
        takes, model = self.takes.listed(), next_model_path(self.takes.folder)
        try:
            if not (result := teach_apart(self.takes.folder, model, keep_bundled, job)):
                delete_model(model)
                return "Stopped. The model has not changed."
            report = for_page(result, self.takes.folder, takes)
            write_report(model, report | {"keep_bundled": keep_bundled})
            self.tuning.use_model(model, result["gestures"])
        except GestureError:
            delete_model(model)
            raise
        return "Taught. Try it now."
