"""The order of numbered files: 5 before 10, and 1.25 before 1.5 where those are decimals."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from edge_runtime.support.errors import GestureError

_WHOLE = re.compile(r"(\d+)")
_DECIMAL = re.compile(r"(\d+(?:\.\d+(?!\.?\d))?)")
"""In 12.30.05.25, only the last point can be a decimal one."""
_UNIX_TIME = re.compile(r"(?<!\d)(1\d{9})[_,-](?=\d)")
_CLOCK_DIGITS = 4


def natural_key(name: str, numbers: re.Pattern[str] = _WHOLE) -> list[str | Decimal]:
    parts = numbers.split(name.casefold())
    return [Decimal(part) if k % 2 else part for k, part in enumerate(parts)]


def in_frame_order(paths: Sequence[Path]) -> list[Path]:
    """The frames of one folder, in the order that their names give."""
    names = {path: _UNIX_TIME.sub(r"\1.", path.stem) for path in paths}
    counted = sorted(paths, key=lambda path: natural_key(names[path]))
    if not any("." in name for name in names.values()):
        return counted
    timed = sorted(counted, key=lambda path: natural_key(names[path], _DECIMAL))
    if counted == timed:
        return counted
    numbers = [_last_with_point(names[path]) for path in counted]
    decimals = _are_decimals([number for number in numbers if number])
    if decimals is None:
        one, other = next(pair for pair in zip(counted, timed, strict=True) if pair[0] != pair[1])
        raise GestureError(
            f"it is unclear whether {one.name} or {other.name} comes first in {one.parent.name}. "
            "Give the numbers in the frames' names the same number of digits."
        )
    return timed if decimals else counted


def _last_with_point(name: str) -> str:
    return str(next((one for one in reversed(_DECIMAL.findall(name)) if "." in one), ""))


def _are_decimals(numbers: list[str]) -> bool | None:
    """Whether 1.2 and its like are decimals, or pairs of counts. None if nothing tells."""
    pairs = [number.split(".") for number in numbers]
    tails = [tail for _, tail in pairs if len(tail) > 1]
    steps = [int(b[1]) - int(a[1]) for a, b in pairwise(pairs) if a[0] == b[0]]
    if len(steps) > 1 and len(set(steps)) == 1:  # 1.3, 1.6, 1.9, 1.12
        return False
    if any(tail.startswith("0") for tail in tails):  # 1.05, 1.1
        return True
    if any(tail.endswith("0") for tail in tails):  # 1.2, 1.10
        return False
    if any(len(tail) >= _CLOCK_DIGITS for tail in tails):  # 1.133333, 1.2
        return True
    gaps = [b - a for a, b in pairwise(sorted(map(Decimal, numbers)))]
    return True if len(gaps) > 1 and max(gaps) < 2 * min(gaps) else None  # 1.25, 1.5, 1.75
