"""Helpers for reading a recognizer's reports."""

from edge_runtime import Control, Event, State


def only(kind, reports):
    return [one for one in reports if isinstance(one, kind)]


def outline(reports):
    """Everything but the moves."""
    named = {
        Event: lambda one: one.gesture,
        Control: lambda one: f"{one.control} {one.phase}",
        State: lambda one: f"{one.state} {'on' if one.value else 'off'}",
    }
    return [name for one in reports if "move" not in (name := named[type(one)](one))]


def then(first, second):
    return [*first, *((frame, at + first[-1][1] + 1 / 15) for frame, at in second)]
