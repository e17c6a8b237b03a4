"""Frames in, events out."""

import logging
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar, cast, overload

import numpy as np

from edge_runtime.features import Window, extract_features, mosaics
from edge_runtime.features.extractor import StageHook, no_hook
from edge_runtime.frames import AnyFrame, Frame, lazily
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.recognition.controls.holds import Holds
from edge_runtime.recognition.controls.slider import STARTING_POSE, Slider
from edge_runtime.recognition.event_filter import EventFilter, check_gestures
from edge_runtime.recognition.reports import CONTROLS, Report
from edge_runtime.recognition.sliding_window import Moments, SlidingWindow
from edge_runtime.recognition.spotter import CIRCLES, Event, Spotter, switched_on
from edge_runtime.recognition.states import States
from edge_runtime.recognition.strokes import HEADINGS, UP, Hand, hand_in, mirrored_shares
from edge_runtime.sources.live import LiveFrames
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

STARTERS = {"dial": CIRCLES, "slider": (STARTING_POSE,)}
"""The gestures with which each control begins. They are spotted, but fire only if named."""

if TYPE_CHECKING:
    import typing_extensions
    from typing_extensions import Unpack

    Reported = typing_extensions.TypeVar("Reported", default=Any)
else:
    Reported = TypeVar("Reported")


class _EventOptions(TypedDict, total=False):
    """With these alone, a type checker knows that every report is an `Event`."""

    gestures: Collection[str] | None
    thresholds: Mapping[str, float] | None
    cooldown_seconds: float
    wake: str | None
    awake_seconds: float
    live: bool
    stage_hook: StageHook


class Recognizer(Generic[Reported]):
    """Recognises gestures in the frames of one source. Use it from one thread at a time.

    Only `gestures` fire, if they are given, and never within `cooldown_seconds` of each other.
    With a `wake` gesture, they fire only within `awake_seconds` of it or of the last event.
    `thresholds` gives the score at which a gesture fires, in place of the model's own.
    A gesture that the model keeps on request fires only if `gestures` or `wake` names it.

    It reports `Event`s alone, unless `controls` or `states` ask for `Control`s or `State`s too.

    A gesture that lost frames never fires. Say `live` when you push a camera's frames: the first
    may show the middle of a motion, and any gap in their times is a loss. `events` knows this of
    a `Source` by itself. `stage_hook` can wrap each stage, as `bench` does to time them.
    """

    @overload
    def __init__(
        self: "Recognizer[Event]",
        model: str | Path | Model = ...,
        **options: "Unpack[_EventOptions]",
    ) -> None: ...

    @overload
    def __init__(
        self: "Recognizer[Report]",
        model: str | Path | Model = ...,
        *,
        controls: Collection[str] = ...,
        states: bool = ...,
        **options: "Unpack[_EventOptions]",
    ) -> None: ...

    def __init__(
        self,
        model: str | Path | Model = BUNDLED_MODEL,
        *,
        gestures: Collection[str] | None = None,
        thresholds: Mapping[str, float] | None = None,
        cooldown_seconds: float = 0.0,
        wake: str | None = None,
        awake_seconds: float = 5.0,
        controls: Collection[str] = (),
        states: bool = False,
        live: bool = False,
        stage_hook: StageHook = no_hook,
    ) -> None:
        self.model = model if isinstance(model, Model) else Model.open(model)
        known = self.model.card.thresholds
        self.thresholds = known | _checked_thresholds(thresholds or {}, known)
        named, wakes = _listed(gestures or ()), [wake] if wake else []
        check_gestures([*named, *wakes], known)
        self.controls = _checked_controls(_listed(controls), known)
        usual = [name for name in known if name not in self.model.card.on_request]
        self.gestures = [name for name in known if name in (named or usual) and name != wake]
        """The gestures that can fire."""
        starters = [name for control in self.controls for name in STARTERS[control]]
        self._card = switched_on(self.model.card, [*named, *wakes, *starters])
        self._wake, self._reports_states = wake, states
        self._filter = EventFilter(self.gestures, cooldown_seconds, wake, awake_seconds)
        self._live, self._stage_hook = live, stage_hook
        self._now: float
        self.reset()

    def push(self, frame: AnyFrame, seconds: float) -> list[Reported]:
        """Take a uint8 frame of any size, and return the reports that it brings.

        The frame is grey, BGR, or BGR with a fourth channel. `seconds` is on any steady clock. If
        that runs backwards, recognition starts afresh.
        """
        if not (isinstance(seconds, (float, Real)) and math.isfinite(seconds)):
            raise GestureError(f"Expected a time in seconds, not {seconds!r}.")
        reports: list[Report] = []
        if seconds < self._now:
            reports += self.interrupt()
            self.reset()
        self._now, before = float(seconds), self.sliding_window.extractor
        moments = self.sliding_window.push(_checked(frame), self._now)
        reports += self._reports_in(moments)
        if self.sliding_window.extractor is not before:  # Frames were lost.
            reports += self._holds.end(self._now)
        if self.controls or self._reports_states:
            reports += self._follow(self._new_windows())
        return cast("list[Reported]", reports)

    def flush(self) -> list[Reported]:
        """End the video, and return the events that were waiting for it to settle.

        A held control ends, and the states turn off.
        """
        reports = list(self._reports_in(self.sliding_window.flush()))
        reports += self._holds.release(max([self._now, *(one.time for one in reports)]))
        reports += self.interrupt()
        self.reset()
        return cast("list[Reported]", reports)

    def interrupt(self) -> list[Report]:
        """Say that the frames have stopped for now, and return the reports that this calls for.

        A held control ends, and the motion and awake states turn off. No event is among them.
        """
        self._filter.sleep()
        return [*self._holds.end(self._now), *self._states.turn_off(self._now)]

    def reset(self) -> None:
        """Forget the frames so far, and any gesture that was under way."""
        self._now = self._followed = -math.inf
        self._filter.reset()
        self.spotter = Spotter(replace(self._card, thresholds=self.thresholds))
        self.sliding_window = SlidingWindow(
            self.model,
            self.spotter.wants,
            self._live,
            self._stage_hook,
            lambda: bool(self._holds.held),
        )
        self._holds, self._states = Holds(self.controls), States()
        self.held_back: tuple[Event, str] | None = None
        """The latest event that the filter stopped, and why."""

    def events(self, frames: Iterable[tuple[AnyFrame, float]]) -> Iterator[Reported]:
        """Push a whole source of timed frames, then flush."""
        self.sliding_window.live |= isinstance(frames, LiveFrames)
        for frame, seconds in lazily(frames):
            yield from self.push(frame, seconds)
        yield from self.flush()

    def warm_up(self) -> None:
        """Load or compile every kernel now, so that the first gesture does not wait for them."""
        frames = np.zeros((4, 48, 64, 3), np.uint8)
        for number, frame in enumerate(frames):
            frame[20:24, 2 * number : 2 * number + 4] = 255
        settings = self.model.card.require_live()
        features, seconds = extract_features(zip(frames, (0, 0.5, 1, 1.5), strict=True), settings)
        window = features.window(0, seconds)
        self.model.engine(mosaics(window, settings))
        hand_in(window, 0, None)
        list(self.events((frame, number / 2) for number, frame in enumerate(frames)))

    @property
    def held_control(self) -> str | None:
        """The name of the control that is held, if any."""
        return self._holds.held.name if self._holds.held else None

    def _reports_in(self, moments: Moments) -> Iterator[Report]:
        for seconds, predictions in moments:
            event = self.spotter.update(predictions, seconds)
            if predictions and log.isEnabledFor(logging.DEBUG):
                message = "At %.1f s, %s scores highest, with %.2f against a threshold of %.2f."
                log.debug(message, seconds, *self.spotter.best())
            if event:
                yield from self._act_on(event)

    def _act_on(self, event: Event) -> Iterator[Report]:
        yield from self._holds.release(event.time)
        if not self.sliding_window.extractor:  # Frames were lost while the event waited.
            return
        window = self.sliding_window.extractor.window(event.time)
        window = window._replace(second_mover=self.spotter.evidence.second_mover)
        slides = event.gesture == STARTING_POSE and "slider" in self.controls
        posed = slides or self.spotter.posed
        hand = hand_in(window, event.start, HEADINGS.get(event.gesture, UP if posed else None))
        reason = self._filter.rejection_reason(event)
        if not reason:
            placed = _placed(event, hand._replace(stroke=0j) if posed else hand, window)
            if event.gesture in CIRCLES and "dial" in self.controls:
                self._holds.postpone(placed)
            else:
                yield placed
        if slides and self._filter.is_awake(event.time):
            self._now = max(self._now, event.time)
            yield from self._holds.start(Slider(window, hand), event.time, self._now)
        elif reason:
            self.held_back = event, reason
            log.debug("%s did not fire, since %s.", event.gesture, reason)

    def _new_windows(self) -> list[Window]:
        """A window that ends with each row that has been made since the last call."""
        extractor = self.sliding_window.extractor
        assert extractor
        times = extractor.features.times[extractor.window(self._now).rows[1:]]
        new = times[times > self._followed].tolist()
        self._followed = max(new, default=self._followed)
        return [extractor.window(seconds) for seconds in new]

    def _follow(self, windows: list[Window]) -> Iterator[Report]:
        """The controls and the states, which need no network."""
        now = self._now
        if self._holds.held:
            self._filter.stay_awake(now)
            self.spotter.use_up(now)
        awake = self._filter.is_awake(now)
        yield from self._holds.update(windows, now, awake)
        if self._reports_states:
            yield from self._states.update(windows, now, awake=awake and bool(self._wake))


def _placed(event: Event, hand: Hand, window: Window) -> Event:
    place, stroke = 1 + mirrored_shares(hand.place, window), mirrored_shares(hand.stroke, window)
    x, y = (min(max(share, 0.0), 1.0) for share in (place.real, place.imag))
    return replace(event, x=x, y=y, dx=stroke.real + 0.0, dy=stroke.imag)


def _listed(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _checked_controls(given: Collection[str], gestures: Collection[str]) -> list[str]:
    for name in given:
        if name not in CONTROLS:
            raise GestureError(f"controls: there is no {name!r}. Use {' or '.join(CONTROLS)}.")
    if "slider" in given and STARTING_POSE not in gestures:
        raise GestureError(
            "controls: a slider starts with the gesture palm, which this model lacks. Use the "
            "bundled model, or teach a gesture named palm."
        )
    return [name for name in CONTROLS if name in given]


def _checked_thresholds(given: Mapping[str, float], known: Collection[str]) -> dict[str, float]:
    check_gestures(given, known, "thresholds")
    for name, threshold in given.items():
        if not (isinstance(threshold, Real) and 0 < float(threshold) <= 1):
            raise GestureError(f"thresholds: give {name!r} a number above 0 and at most 1.")
    return {name: float(threshold) for name, threshold in given.items()}


def _checked(frame: AnyFrame) -> AnyFrame:
    if isinstance(frame, Frame):
        return frame
    channels = frame.shape[2:] if isinstance(frame, np.ndarray) and frame.ndim > 1 else None
    if channels not in ((), (1,), (3,), (4,)) or frame.dtype != np.uint8 or not frame.size:
        found = f"{frame.dtype} {frame.shape}" if hasattr(frame, "dtype") else type(frame).__name__
        raise GestureError(f"Expected a grey or BGR uint8 frame, such as (H, W, 3), not {found}.")
    return np.ascontiguousarray(frame)
