"""What every group of settings shares: checks of its values, and copies with changes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar, get_type_hints

from edge_runtime.support.errors import GestureError
from edge_runtime.support.validation import validated

Group = TypeVar("Group", bound="Checked")


@dataclass(frozen=True)
class Checked:
    """Each field's annotation says which values it takes."""

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(type(self), include_extras=True).items():
            try:
                validated(name, value := getattr(self, name), kind)
            except GestureError as error:
                raise GestureError(f"{str(error)[:-1]}, not {value!r}.") from None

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
