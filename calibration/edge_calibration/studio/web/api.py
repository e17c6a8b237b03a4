"""The page's requests. A GET changes nothing, and a refusal is `{"error": MESSAGE}`."""

from typing import Annotated, Any

import flask
from msgspec import Meta
from werkzeug.exceptions import HTTPException

from edge_calibration.studio.storage.takes import flip_book
from edge_calibration.studio.studio import Studio
from edge_calibration.studio.web.state import live, state
from edge_runtime.config import Area
from edge_runtime.support.errors import GestureError
from edge_runtime.support.validation import validated

Count = Annotated[int, Meta(ge=1, le=50)]
RoomSeconds = Annotated[float, Meta(ge=1, le=1800)]
Reply = dict[str, Any]


def studio_app(studio: Studio) -> flask.Flask:
    app = flask.Flask(__name__)
    app.register_error_handler(GestureError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, _refusal)
    _add_readings(app, studio)
    _add_takes(app, studio)
    _add_settings(app, studio)
    return app


def _add_readings(app: flask.Flask, studio: Studio) -> None:
    app.add_url_rule("/api/live", "live", lambda: live(studio))
    app.add_url_rule("/api/state", "state", lambda: state(studio))

    @app.get("/api/takes/<take>/poster")
    def poster(take: str) -> flask.Response:
        return flask.Response(studio.takes.poster(take), mimetype="image/jpeg")

    @app.get("/api/takes/<take>")
    def replay_take(take: str) -> Reply:
        return {"frames": studio.takes.replay(take)}

    @app.get("/api/events/<int:number>")
    def replay_event(number: int) -> Reply:
        return {"frames": list(flip_book(studio.service.events.find(number).clip()))}


def _add_takes(app: flask.Flask, studio: Studio) -> None:
    @app.post("/api/name")
    def name() -> Reply:
        return {"gesture": studio.session(_given("gesture", str), "").label}

    @app.post("/api/record")
    def record() -> Reply:
        studio.record(_given("gesture", str), _given("takes", Count, 5), _person())
        return {}

    @app.post("/api/room")
    def learn_room() -> Reply:
        studio.learn_room(_given("seconds", RoomSeconds, 120), _person())
        return {}

    @app.put("/api/upload")
    def upload() -> Reply:
        studio.jobs.require_idle()
        offset, size = (flask.request.args.get(key, 0, int) for key in ("offset", "size"))
        studio.upload.add(flask.request.get_data(), offset, size)
        return {}

    @app.post("/api/import")
    def import_video() -> Reply:
        studio.import_video(_given("gesture", str), _given("mirror", bool, False), _person())
        return {}

    @app.post("/api/delete")
    def delete() -> Reply:
        studio.delete(_given("takes", tuple[str, ...]))
        return {}

    @app.post("/api/mark")
    def mark() -> Reply:
        studio.mark(_given("event", int), _given("gesture", str), _person())
        return {}

    @app.post("/api/stop")
    def stop() -> Reply:
        studio.jobs.stop()
        return {}


def _add_settings(app: flask.Flask, studio: Studio) -> None:
    @app.post("/api/teach")
    def teach() -> Reply:
        studio.teach(_given("keep_bundled", bool, False))
        return {}

    @app.post("/api/back")
    def go_back() -> Reply:
        studio.jobs.require_idle()
        studio.tuning.go_back()
        return {}

    @app.post("/api/threshold")
    def threshold() -> Reply:
        studio.tuning.set_threshold(_given("gesture", str), _given("threshold", float | None))
        return {}

    @app.post("/api/gesture")
    def switch_gesture() -> Reply:
        studio.tuning.switch_gesture(_given("gesture", str), _given("on", bool))
        return {}

    @app.post("/api/control")
    def switch_control() -> Reply:
        studio.tuning.switch_control(_given("control", str), _given("on", bool))
        return {}

    @app.post("/api/areas")
    def areas() -> Reply:
        studio.tuning.set_areas(_given("region", Area | None), _given("masks", tuple[Area, ...]))
        return {}

    @app.post("/api/route")
    def route() -> Reply:
        studio.tuning.route(_given("gesture", str), _given("output", int), _given("on", bool))
        return {}

    @app.post("/api/test")
    def test() -> Reply:
        return {"outcomes": studio.test(_given("gesture", str))}


def _given(key: str, kind: Any, default: Any = None) -> Any:
    if not isinstance(body := flask.request.get_json(), dict):
        raise GestureError("Send a JSON object.")
    return validated(key, body.get(key, default), kind)


def _person() -> str:
    return str(_given("person", str, "")).strip()


def _refusal(error: HTTPException) -> Any:
    """A person who opens the page itself gets words that a browser shows."""
    from_script = flask.request.path.startswith("/api/")
    return ({"error": error.description}, error.code) if from_script else error
