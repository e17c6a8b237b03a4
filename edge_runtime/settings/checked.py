"""What every group of settings shares: checks of its values, and copies with changes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from edge_runtime.support.errors import GestureError

Group = TypeVar("Group", bound="Checked")


@dataclass(frozen=True)
class Checked:
    def changed(self: Group, changes: Mapping[str, Any]) -> Group:
        """A copy with `changes` made. Those to a group are nested: `{"flow": {"order": 1}}`."""
        known, values = [field.name for field in fields(self) if field.init], {}
        for name, value in changes.items():
            if name not in known:
                raise GestureError(f"{name} is not a setting. Use {', '.join(known)}.")
            if isinstance(group := getattr(self, name), Checked):
                if not isinstance(value, Mapping):
                    raise GestureError(f"{name} is a group. Name one setting, such as flow.order.")
                value = group.changed(value)
            values[name] = value
        return replace(self, **values)

    def _check_ranges(self, **ranges: tuple[float, float]) -> None:
        """Refuse a value outside its range, or a fraction where the range is of whole numbers."""
        for name, (low, high) in ranges.items():
            value, whole = getattr(self, name), isinstance(low, int)
            if not isinstance(value, int if whole else (int, float)) or not low <= value <= high:
                kind = "a whole number" if whole else "a number"
                raise GestureError(f"{name} must be {kind} from {low} to {high}, not {value!r}.")

    def _check_multiples(self, **factors: int) -> None:
        for name, factor in factors.items():
            if (value := getattr(self, name)) % factor:
                raise GestureError(f"{name} must be a multiple of {factor}, not {value}.")

    def _check_choices(self, **choices: tuple[str, ...]) -> None:
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise GestureError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
