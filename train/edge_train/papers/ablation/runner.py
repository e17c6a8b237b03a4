"""A whole ablation, a seed at a time, so that an unfinished one already compares every variant."""

import logging
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from edge_calibration.data.dataset import Clip
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole
from edge_train.papers.ablation.costs import network_costs
from edge_train.papers.ablation.figures import accuracy_plot, accuracy_table, cost_table
from edge_train.papers.ablation.studies import SMALL, STUDIES, Study, possible
from edge_train.papers.ablation.trials import Trial, trial
from edge_train.papers.plan import make_plan, streams_in

log = logging.getLogger(__name__)

TEST_SHARE = 0.2
"""For a data set with no split of its own, which then gets the papers' 60/20/20."""


def run_ablation(
    clips: list[Clip],
    out: Path,
    cache: Path,
    *,
    preset: str,
    only: Collection[str],
    seeds: int,
    settings: Mapping[str, Any],
    test_share: float,
    as_published: bool,
    **options: Any,
) -> str:
    """Write `ablation.md` and `ablation.png` into `out`, and return the former's text."""
    if not as_published:
        settings = {**SMALL[preset], **settings}
    if not test_share and all(clip.split in ("", "train") for clip in clips):
        test_share = TEST_SHARE
    studies = _studies(clips, preset, settings, only)
    plan_for = partial(
        make_plan,
        clips,
        cache,
        preset=preset,
        test_share=test_share,
        as_published=as_published,
        **options,
    )
    plan = plan_for(changes=settings)
    pixels = plan.settings.keyframe_pixels
    text = f"# Ablations of `{preset}`, at {pixels} pixels\n\n{plan.description()}\n\n"
    log.info("The keyframes are %d pixels wide. %s", pixels, plan.description())
    findings: dict[str, dict[str, list[Trial]]] = {study: {} for study in studies}
    tables = ""
    for seed in range(seeds if studies else 0):
        for study, variants in studies.items():
            for name, changes in variants.items():
                log.info("Trying %s for %s, with seed %d.", name, study, seed)
                done = trial(plan_for(seed=seed, changes={**settings, **changes}), out / "trials")
                findings[study].setdefault(name, []).append(done)
        tables = accuracy_table(findings) + "\n![Accuracy by variant](ablation.png)\n\n"
        write_whole(out / "ablation.png", accuracy_plot(findings))
        write_whole(out / "ablation.md", (text + tables).encode())
    if "cost" in only or not only:
        log.info("Timing the networks at their published sizes.")
        tables += cost_table(network_costs(len(plan.labels)))
        write_whole(out / "ablation.md", (text + tables).encode())
    return text + tables


def _studies(
    clips: list[Clip], preset: str, settings: Mapping[str, Any], only: Collection[str]
) -> Mapping[str, Study]:
    known = STUDIES[preset]
    if unknown := sorted(set(only) - {*known, "cost"}):
        raise GestureError(f"{unknown[0]} is not a study. Use {', '.join(known)} or cost.")
    studies = {name: study for name, study in known.items() if name in only or not only}
    if preset == "paper":
        return studies
    streams = settings.get("streams") or streams_in(clips)
    usable = {name: possible(study, streams) for name, study in studies.items()}
    if usable != studies:
        log.warning("The clips hold only %s, so the variants that need more are left out.", streams)
    return {name: study for name, study in usable.items() if study}
