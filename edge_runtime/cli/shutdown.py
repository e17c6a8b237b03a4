"""Ending a long-running command in good order, however many signals arrive and whenever."""

import atexit
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

GRACE_SECONDS = 10.0
_STOP_SIGNALS = [one for one in signal.Signals if one.name in ("SIGHUP", "SIGINT", "SIGTERM")]


@contextmanager
def until_stopped() -> Iterator[ExitStack]:
    """The first signal ends the block quietly, and none interrupts the stack's clean-up.

    A process that is still there `GRACE_SECONDS` after a signal exits with 1.
    """
    interruptible = True

    def stop(*_: object) -> None:
        nonlocal interruptible
        interrupt, interruptible = interruptible, False
        deadline = threading.Timer(GRACE_SECONDS, os._exit, [1])
        deadline.daemon = True
        with suppress(RuntimeError):  # Python is already on its way out.
            deadline.start()
        if interrupt:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        try:
            for number in _STOP_SIGNALS:
                if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                    signal.signal(number, stop)
                    # Python would bring back the default, which kills, before it has exited.
                    atexit.register(signal.signal, number, signal.SIG_IGN)
            yield cleanup
        finally:
            interruptible = False
