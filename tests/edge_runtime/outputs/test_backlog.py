import re
import threading
from random import Random

import pytest

from edge_runtime import Control, Event, State
from edge_runtime.outputs.backlog import MOST_WAITING, Backlog
from edge_runtime.outputs.message import Message
from edge_runtime.outputs.worker import OutputWorker
from tests.helpers import wait_for


def hold(moves):
    steps = [("start", 0), *(("move", turns) for turns in range(1, moves + 1)), ("end", moves)]
    return [Message(Control("dial", phase, float(turns), 0)) for phase, turns in steps]


def test_a_slow_output_gets_the_start_the_last_move_and_the_end_however_late(caplog):
    sent, unstuck = [], threading.Event()
    worker = OutputWorker("lamp", lambda one: (sent.append(one), unstuck.wait()), 1e-9)
    messages = hold(500) + hold(3)
    for message in messages:
        worker.offer(message)
    unstuck.set()
    wait_for(lambda: len(sent) >= 6)
    worker.close()
    assert sent == [messages[0], *messages[500:503], *messages[-2:]]
    assert not caplog.text


def test_a_recording_waits_for_its_output_and_gives_it_every_move():
    sent = []
    worker = OutputWorker("lamp", sent.append, None, move_seconds=60)
    for message in hold(50):
        worker.offer(message)
    assert sent == hold(50)


def test_a_failing_output_logs_a_hold_and_not_each_move(caplog):
    worker = OutputWorker("lamp", lambda _: 1 / 0, None)
    for message in hold(50):
        worker.offer(message)
    assert [line.partition(":")[0] for line in caplog.messages] == [
        "lamp dropped dial start",
        "lamp dropped dial end",
    ]


@pytest.mark.parametrize("stale_seconds", [0, 60])
@pytest.mark.parametrize("pace", [0, 0.1, 0.5, 0.9])
def test_at_any_pace_holds_are_whole_the_last_state_arrives_and_few_wait(pace, stale_seconds):
    random, backlog, messages, taken = Random(0), Backlog(stale_seconds), [], []
    for _ in range(1000):
        event, state = Event("wave", 1, 0, 1, 1), State("motion", random.random() < 0.5, 0)
        messages += random.choice([hold(random.randrange(6)), [Message(event)], [Message(state)]])
    for message in messages:
        backlog.put(message)
        if random.random() < pace and (waiting := backlog.take(0)):
            taken.append(waiting.message)
    left = [waiting.message for waiting in iter(lambda: backlog.take(0), None)]
    assert len(left) <= MOST_WAITING + 3
    states = [[one for one in some if one.kind == "state"] for some in (messages, taken + left)]
    assert states[0][-1] is states[1][-1]
    dial = [one.report for one in taken + left if one.phase]
    assert re.fullmatch("(sm*e)*", "".join(one.phase[0] for one in dial))
    assert all(dial[at - 1].value == one.value for at, one in enumerate(dial) if one.phase == "end")
