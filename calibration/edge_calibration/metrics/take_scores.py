"""The score that matters to a user: how many takes give exactly the right event, and no other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edge_calibration.metrics.event_scores import covers
from edge_calibration.metrics.intervals import binomial_interval
from edge_calibration.metrics.replay import Replay, with_labelled_on
from edge_runtime.model.card import ModelCard

ENOUGH_TAKES, GOOD_SHARE = 10, 0.8
MORE_TAKES = 5
"""How many more takes to ask for of a gesture that has enough, but is still missed."""
UNSEEN_GESTURE = "Check that they show a moving hand, and that no recording of none shows the same."


@dataclass(frozen=True)
class Outcome:
    """The events that one take gave."""

    path: str
    gesture: str
    fired: list[str]
    start: float = 0.0
    """Where the take begins in its file, in seconds."""

    @property
    def right(self) -> bool:
        return self.fired == [self.gesture]

    def __str__(self) -> str:
        return f"{self.path} from {self.start:g} s" if self.start else self.path


@dataclass(frozen=True)
class GestureScore:
    takes: int
    right: int
    """The takes that gave exactly the right event."""
    needs_more_takes: bool


@dataclass(frozen=True)
class TakeScore:
    gestures: dict[str, GestureScore]
    takes: int
    right: int
    interval: tuple[float, float]
    """The exact 95% interval of the share of takes that give exactly the right event."""

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.right} of {self.takes} takes gave exactly the right event "
            f"({self.right / self.takes:.0%}, with a 95% interval of {low:.0%} to {high:.0%})"
        )


def outcomes_of(replays: Sequence[Replay], card: ModelCard) -> list[Outcome]:
    """In an annotated video, an event belongs to the take that it fits, or else to the latest."""
    card, outcomes = with_labelled_on(card, replays), list[Outcome]()
    for one in replays:
        path, offset = (str(one.clip.path), one.clip.start) if one.clip else (one.name, 0.0)
        takes = {span: Outcome(path, span.label, [], offset + span.start) for span in one.spans}
        for event in one.events(card) if takes else ():
            if near := [span for span in takes if covers(span, event)]:
                waiting = (s for s in near if s.label == event.gesture and not takes[s].fired)
                takes[next(waiting, near[-1])].fired.append(event.gesture)
        outcomes += takes.values()
    return outcomes


def score_takes(outcomes: Sequence[Outcome]) -> TakeScore:
    takes = Counter(one.gesture for one in outcomes)
    right = Counter(one.gesture for one in outcomes if one.right)
    gestures = {
        name: GestureScore(count, right[name], right[name] < GOOD_SHARE * count)
        for name, count in sorted(takes.items())
    }
    interval = binomial_interval(right.total(), takes.total())
    return TakeScore(gestures, takes.total(), right.total(), interval)


def more_takes_advice(score: TakeScore, recorded: Counter[str] | None = None) -> Iterator[str]:
    """`recorded` counts each gesture's takes, where the score is on only some of them."""
    for name, one in score.gestures.items():
        if one.needs_more_takes:
            more = max(ENOUGH_TAKES - (recorded[name] if recorded else one.takes), MORE_TAKES)
            yield (
                f"{name} needs more takes: {one.right} of {one.takes} gave the right event. "
                f"Record {more} more."
            )


def commonest_fault(outcomes: Sequence[Outcome], silence: str) -> str:
    """What mostly went wrong and what to do, where `silence` is the cure for firing nothing."""
    wrong = [one for one in outcomes if not one.right]
    pairs = Counter(
        tuple(sorted((one.gesture, name)))
        for one in wrong
        for name in set(one.fired) - {one.gesture}
    )
    silent = [one for one in wrong if not one.fired]
    repeated = [one for one in wrong if set(one.fired) == {one.gesture}]
    if pairs.total() > max(len(silent), len(repeated)):
        (((first, second), _),) = pairs.most_common(1)
        return f"It confuses {first} with {second}. Check their labels, or make them more unlike."
    if len(repeated) > len(silent):
        return f"{len(repeated)} fire twice, such as {repeated[0]}. Make the gesture once a take."
    return f"{len(silent)} fire nothing, such as {silent[0]}. {silence}"


def refusal(own: Sequence[Outcome], silence: str) -> str | None:
    """Why a model is of no use, if it misses half of the takes that it has learnt from."""
    right = sum(one.right for one in own)
    if not own or 2 * right > len(own):
        return None
    return (
        f"the model recognises only {right} of {len(own)} takes that it learnt from. "
        f"{commonest_fault(own, silence)}"
    )
