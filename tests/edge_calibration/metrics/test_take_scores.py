import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from edge_calibration.metrics.intervals import binomial_interval
from edge_calibration.metrics.take_scores import Outcome, more_takes_advice, refusal, score_takes


def outcomes(*fired):
    return [Outcome(f"{number}.mp4", "a", list(events)) for number, events in enumerate(fired)]


@given(st.integers(0, 500), st.integers(0, 500))
def test_the_interval_is_clopper_and_pearsons(right, wrong):
    trials = max(right + wrong, 1)
    expected = binomtest(right, trials).proportion_ci()
    assert binomial_interval(right, trials) == pytest.approx(tuple(expected), abs=1e-6)


def test_only_one_right_event_counts_and_a_weak_gesture_is_named():
    score = score_takes(outcomes("a", "aa", "ab", ""))
    assert (score.right, score.takes) == (1, 4)
    assert list(more_takes_advice(score)) == [
        "a needs more takes: 1 of 4 gave the right event. Record 6 more."
    ]


@pytest.mark.parametrize(
    ("fired", "cause"),
    [(("a", ""), "1 fire nothing"), (("b", "b", ""), "confuses a with b"), (("aa",), "twice")],
)
def test_a_refusal_names_the_commonest_fault(fired, cause):
    assert cause in refusal(outcomes(*fired), "")
    assert refusal(outcomes(*fired, "a", "a", "a", "a"), "") is None
