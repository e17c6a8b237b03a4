"""The settings that the page may change. Each change is checked, then saved, then put to use.

No method here takes a command or an address.
"""

import threading
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from edge_calibration.studio.service import StudioService
from edge_calibration.studio.storage.settings_file import Edits, Key, SettingsFile
from edge_runtime.cli.service import recognizer_for
from edge_runtime.config import Area, Command, Config, Mqtt, Output, Webhook
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.recognition.event_filter import check_gestures
from edge_runtime.support.errors import GestureError
from edge_runtime.support.urls import public_name

MOST_MASKS = 20


class Tuning:
    def __init__(self, service: StudioService, file: SettingsFile) -> None:
        self._service, self._file = service, file
        self._changing = threading.Lock()
        self.revision = 0

    def set_threshold(self, gesture: str, threshold: float | None) -> None:
        """None brings back the model's own."""
        with self._changing:
            check_gestures([gesture], self._service.recognizer.thresholds)
            config = self._service.config
            thresholds = {name: at for name, at in config.thresholds.items() if name != gesture}
            thresholds |= {} if threshold is None else {gesture: threshold}
            edits: Edits = {("thresholds", gesture): threshold}
            self._change(replace(config, thresholds=thresholds), edits)
            if mqtt := self._service.router.mqtt:
                mqtt.sensitivities.forget(gesture)
                mqtt.on_sensitivity()

    def switch_gesture(self, gesture: str, on: bool) -> None:
        with self._changing:
            config, recognizer = self._service.config, self._service.recognizer
            check_gestures([gesture], recognizer.thresholds)
            listed = _switched(config.gestures or recognizer.gestures, gesture, on)
            if not set(listed) & set(recognizer.thresholds) - {config.wake}:
                raise GestureError("One gesture must stay on. Switch another on first.")
            usual = recognizer_for(replace(config, gestures=()), recognizer.model, live=True)
            # With no list, the gestures of a later model are reported too.
            listed = () if set(listed) == set(usual.gestures) else listed
            self._change(replace(config, gestures=listed), {("gestures",): listed})

    def switch_control(self, control: str, on: bool) -> None:
        with self._changing:
            controls = _switched(self._service.config.controls, control, on)
            config = replace(self._service.config, controls=controls)
            if not on and control in config.reported_controls:
                raise GestureError(
                    f"An output lists the {control}, which keeps it on. Remove it there, and "
                    "start the studio again."
                )
            self._change(config, {("controls",): controls})

    def set_areas(self, region: Area | None, masks: tuple[Area, ...]) -> None:
        with self._changing:
            if len(masks) > MOST_MASKS:
                raise GestureError(f"There may be {MOST_MASKS} masks. Draw fewer, larger ones.")
            config = replace(self._service.config, region=region, masks=masks)
            self._service.check_areas(config)
            self._change(config, {("region",): region, ("masks",): masks})

    def route(self, gesture: str, number: int, on: bool) -> None:
        """Send `gesture` to that one of `Config.outputs`, or stop doing so."""
        with self._changing:
            config, reported = self._service.config, self._service.recognizer.gestures
            check_gestures([gesture], reported)
            if not 0 <= number < len(config.outputs):
                raise GestureError("There is no such output. Reload the page.")
            output = config.outputs[number]
            now = list(filter(output.gets_gesture, output.gestures or reported))
            changes = _routing(output, _switched(now, gesture, on), config)
            edits = self._output_edits(output, changes)
            self._change(_with_output(config, output, replace(output, **changes)), edits)

    def use_model(self, path: Path | None, taught: Collection[str] = ()) -> None:
        """None is the bundled model. Those of `taught` that are new are reported from now on."""
        with self._changing:
            config, card = self._service.config, self._service.recognizer.model.card
            before = set(card.thresholds) - set(card.on_request)
            is_onnx = path and path.suffix == ".onnx"
            engine = config.engine if is_onnx or config.engine == "cpu" else "auto"
            model = Model.open(path or BUNDLED_MODEL, engine)
            known = model.card.thresholds
            if config.wake and config.wake not in known:
                raise GestureError(
                    f"That model lacks {config.wake}, which is the wake gesture. Keep the bundled "
                    "gestures, or change wake in the settings and start again."
                )
            new = [name for name in known if name in taught and name not in before]
            named = _named_gestures(config) | _named_gestures(self._file.stored())
            changes: dict[str, Any] = {
                "model": path,
                "previous_model": config.model,
                "engine": engine,
                "gestures": config.gestures and tuple(dict.fromkeys((*config.gestures, *new))),
                "dormant_gestures": tuple(sorted(named - set(known))),
            }
            edits: Edits = {
                (key,): value or None
                for key, value in changes.items()
                if value != getattr(config, key) or key in ("model", "previous_model")
            }
            self._change(replace(config, **changes), edits, model)

    def go_back(self) -> None:
        """Doing this twice comes forward again."""
        config = self._service.config
        if not (config.model or config.previous_model):
            raise GestureError("There is no previous model. Teach one first.")
        self.use_model(config.previous_model)

    def _change(self, config: Config, edits: Edits, model: Model | None = None) -> None:
        recognizer = recognizer_for(config, model or self._service.recognizer.model, live=True)
        if model:  # The one in use belongs to the recognition thread.
            recognizer.warm_up()
        self._file.edit(edits)
        self._service.switch(config, recognizer.model)
        self.revision += 1

    def _output_edits(self, output: Output, changes: dict[str, Any]) -> Edits:
        """There are none for a webhook or a command that is not this camera's own in the file."""
        stored = self._file.stored()
        if isinstance(output, Mqtt):
            address = {} if stored.mqtt else {"url": public_name(output.url)}
            return {("mqtt", name): value for name, value in (address | changes).items()}
        section = "webhook" if isinstance(output, Webhook) else "command"
        number = [one is output for one in getattr(self._service.config, section)].index(True)
        shared = self._file.shared_outputs(section)
        if number < shared or getattr(stored, section)[number : number + 1] != (output,):
            return {}
        place: Key = section, number - shared
        return {(*place, name): value for name, value in changes.items()}


def _switched(names: Collection[str], name: str, on: bool) -> tuple[str, ...]:
    return (*(one for one in names if one != name), *([name] if on else []))


def _routing(output: Output, gestures: tuple[str, ...], config: Config) -> dict[str, Any]:
    """The changes after which `output` gets only `gestures`. An empty list may mean them all."""
    if gestures:
        return {"gestures": gestures} | ({} if output.enabled else {"enabled": True})
    if (output.controls or output.states) and not output.everything:
        return {"gestures": ()}
    if output.everything and (config.reported_controls or config.reported_states):
        raise GestureError("Turning off its last gesture would stop its controls and states too.")
    return {"enabled": False}


def _with_output(config: Config, old: Output, new: Output) -> Config:
    outputs = [new if one is old else one for one in config.outputs]
    return replace(
        config,
        mqtt=next((one for one in outputs if isinstance(one, Mqtt)), None),
        webhook=tuple(one for one in outputs if isinstance(one, Webhook)),
        command=tuple(one for one in outputs if isinstance(one, Command)),
    )


def _named_gestures(config: Config) -> set[str]:
    routed = [name for output in config.outputs for name in output.gestures]
    return {*config.gestures, *config.thresholds, *routed}
