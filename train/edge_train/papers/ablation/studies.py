"""Each paper's ablations, as changes to its preset's settings."""

from typing import Any

from edge_runtime.settings.papers import FLOW_METHODS

Study = dict[str, dict[str, Any]]
"""Variants by name."""


def _varying(setting: str, *values: object) -> Study:
    return {str(value): {setting: value} for value in values}


STUDIES: dict[str, dict[str, Study]] = {
    "paper": {
        "keyframes": _varying("keyframes", 3, 4, 5, 6, 7),
        "blocks": _varying("blocks", 1, 2, 3, 4, 5),
        "flow": _varying("flow_method", *FLOW_METHODS),
        "selection": _varying("keyframe_method", "clusters", "k-means", "even", "equal-motion"),
        "streams": _varying("streams", "appearance+motion", "appearance", "motion"),
        "attention": _varying("attention", "se", "none"),
    },
    "c3d": {
        "streams": _varying("streams", "colour+depth", "colour", "depth", "flow"),
        "fusion": {
            name: {"streams": "colour+depth", "fusion": name} for name in ("series", "average")
        },
        "keyframes": {
            f"{count} {method}": {"keyframes": count, "keyframe_method": method}
            for method in ("extrema", "largest")
            for count in (8, 12, 16, 20)
        },
        "attention": _varying("attention", "cbam", "none"),
    },
}

SMALL = {"paper": {"keyframe_pixels": 64, "flow_pixels": 64}, "c3d": {"keyframe_pixels": 64}}
"""The sizes at which a study suits a CPU."""


def possible(study: Study, streams: str) -> Study:
    """The variants that a data set with these `streams` can train, if there are several."""
    usable = (None, "flow", streams) if streams in ("colour", "depth") else None
    kept = {name: one for name, one in study.items() if not usable or one.get("streams") in usable}
    return kept if len(kept) > 1 else {}
