"""Finding a download's parts, wherever its archives were unpacked."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from edge_runtime.sources.files.recordings import visible_entries
from edge_runtime.support.errors import GestureError, error_context

Key = TypeVar("Key")


def named(folder: Path, pattern: str, levels: int = 4) -> Iterator[tuple[Path, re.Match[str]]]:
    """What lies up to `levels` below `folder` with a name that fits `pattern`, in any case.

    Numbered folders are not entered: they hold the clips, and Jester has 148,092 of them.
    """
    with error_context(folder):
        entries = visible_entries(folder)
    for path in entries:
        if match := re.fullmatch(pattern, path.name, re.IGNORECASE):
            yield path, match
        if levels > 1 and not path.name.isdigit() and path.is_dir():
            yield from named(path, pattern, levels - 1)


def numbered_folders(folder: Path) -> list[Path]:
    return [path for path, _ in named(folder, "[0-9]+") if path.is_dir()]


def one_each(found: Iterable[tuple[Key, Path]]) -> dict[Key, Path]:
    """The path of each key. A second copy of a clip could be learnt from and then tested on."""
    paths: dict[Key, Path] = {}
    for key, path in found:
        if paths.setdefault(key, path) != path:
            raise GestureError(f"{path}: it repeats {paths[key]}. Move one of them elsewhere.")
    return paths


def matched_lines(path: Path, pattern: str, example: str) -> Iterator[re.Match[str]]:
    """The lines of a list without a header. All but the blank ones must fit `pattern`."""
    with error_context(path):
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for number, line in enumerate(lines, 1):
        if match := re.fullmatch(pattern, line.strip()):
            yield match
        elif line.strip(" \t,;"):
            raise GestureError(
                f"{path}: line {number} is {line[:80]!r}, not like {example!r}. "
                "Use the publisher's own file."
            )


def unexpected(path: Path, example: str) -> GestureError:
    return GestureError(
        f"{path}: this is not named like {example}. Restore its name, or move it elsewhere."
    )
