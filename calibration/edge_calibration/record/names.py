"""The names that a gesture or a person may be recorded under."""

import re

from edge_runtime.support.errors import GestureError

LONGEST_BYTES = 60
_PART_OF_WRITING = "[\u200c\u200d\u3000]"
"""The joiners of Persian, Indic scripts and emoji, and the wide space. None counts as printable."""


def checked_name(name: str) -> str:
    visible = re.sub(_PART_OF_WRITING, "", name)
    if not visible.strip() or not visible.isprintable() or len(name.encode()) > LONGEST_BYTES:
        raise GestureError(f"Give a name of 1 to {LONGEST_BYTES} bytes, on one line.")
    if name.strip().casefold().endswith((".csv", ".toml")):
        raise GestureError("A data set has files of such names. Leave out .csv or .toml.")
    return name.strip()
