"""Holding clips out of training, with people kept apart wherever that can be done."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from edge_calibration.data.clips import Clip

FEWEST_PEOPLE = 3


def hold_out(
    clips: Sequence[Clip], split: str, share: float, seed: int, by_clip: bool = False
) -> list[Clip]:
    """`clips`, with about `share` of those for training moved to `split`.

    Every label keeps clips to train on.
    """
    pool = [clip for clip in clips if clip.split in ("", "train")]
    shuffle = random.Random(f"{split}{seed}")
    held = set() if by_clip else _by_person(pool, share, shuffle)
    held = held or _by_clip(pool, share, shuffle)
    return [replace(clip, split=split) if clip in held else clip for clip in clips]


def with_drawn_test(clips: Sequence[Clip], digests: Collection[str]) -> list[Clip]:
    """`clips`, with those that a model's training drew for testing back in the test split."""
    if not digests or any(clip.split == "test" for clip in clips):
        return list(clips)
    drawn = set(digests)
    return [replace(clip, split="test") if clip.digest() in drawn else clip for clip in clips]


def learnt_clips(clips: Sequence[Clip], digests: Collection[str]) -> set[Clip]:
    """Those of `clips` that a model's card lists as learnt from."""
    learnt = set(digests)
    return {clip for clip in clips if learnt and clip.digest() in learnt}


def audience(learnt_from: Sequence[Clip], scored_on: Sequence[Clip]) -> str:
    """Whom a score is for: "new people" only if every clip names a person and none is in both."""
    seen, scored = ({clip.person for clip in clips} for clips in (learnt_from, scored_on))
    return "known people" if "" in seen | scored or seen & scored else "new people"


def _by_person(pool: list[Clip], share: float, shuffle: random.Random) -> set[Clip]:
    people = sorted({clip.person for clip in pool} - {""})
    if len(people) < FEWEST_PEOPLE:
        return set()
    labels, held = {clip.label for clip in pool}, set[str]()
    for person in shuffle.sample(people, len(people)):
        left = {clip.label for clip in pool if clip.person not in held | {person}}
        if left == labels and len(held) < max(1, round(share * len(people))):
            held.add(person)
    return {clip for clip in pool if clip.person in held}


def _by_clip(pool: list[Clip], share: float, shuffle: random.Random) -> set[Clip]:
    held = set()
    for label, count in sorted(Counter(clip.label for clip in pool).items()):
        clips = [clip for clip in pool if clip.label == label]
        held.update(shuffle.sample(clips, min(max(1, round(share * count)), count - 1)))
    return held
