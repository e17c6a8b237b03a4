"""Thresholds that were set through the broker, as sensitivities: 100 times 1 - the threshold."""

import logging
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from edge_runtime.outputs.mqtt.state_files import keep

log = logging.getLogger(__name__)

HIGHEST_SENSITIVITY = 90


class _Override(msgspec.Struct):
    threshold: Annotated[float, msgspec.Meta(gt=0, le=1)]
    in_place_of: float


class Sensitivities:
    """Each lasts until the threshold that it replaced changes, so the latest word wins."""

    def __init__(self, camera: str, file: Path) -> None:
        self._camera, self._file, self._changing = camera, file, threading.RLock()
        self._configured: Mapping[str, float] = {}
        try:
            self._overrides = msgspec.json.decode(file.read_bytes(), type=dict[str, _Override])
        except (OSError, msgspec.DecodeError):
            self._overrides = {}
        for gesture, override in self._overrides.items():
            self._tell(gesture, override.threshold)

    @property
    def thresholds(self) -> dict[str, float]:
        """Those that stand in place of the configured ones."""
        overrides = self._overrides.items()
        return {name: one.threshold for name, one in overrides if name in self._configured}

    def percents(self) -> dict[str, int]:
        thresholds = {**self._configured, **self.thresholds}.items()
        return {name: min(round(100 - 100 * at), HIGHEST_SENSITIVITY) for name, at in thresholds}

    def configure(self, thresholds: Mapping[str, float]) -> None:
        """Take the thresholds that the model and the settings give."""
        with self._changing:
            self._configured = thresholds
            for gesture, override in self._overrides.items():
                if thresholds.get(gesture, override.in_place_of) != override.in_place_of:
                    self.forget(gesture)

    def set(self, gesture: str, payload: bytes) -> None:
        try:
            percent = float(payload)
        except ValueError:
            percent = -1
        with self._changing:
            if not (gesture in self._configured and 0 <= percent <= HIGHEST_SENSITIVITY):
                message = "%s: A sensitivity must be a number from 0 to %d, so one was ignored."
                log.warning(message, self._camera, HIGHEST_SENSITIVITY)
                return
            override = _Override(round(1 - percent / 100, 4), self._configured[gesture])
            self._store(self._overrides | {gesture: override})
        self._tell(gesture, override.threshold)

    def forget(self, gesture: str) -> None:
        with self._changing:
            if gesture in self._overrides:
                self._store({name: one for name, one in self._overrides.items() if name != gesture})
                log.info("%s: %s has its threshold from the settings again.", self._camera, gesture)

    def _store(self, overrides: dict[str, _Override]) -> None:
        self._overrides = overrides
        keep(self._file, msgspec.json.encode(overrides) if overrides else None)

    def _tell(self, gesture: str, threshold: float) -> None:
        log.info("%s: %s fires at %.2f, as was set through MQTT.", self._camera, gesture, threshold)
