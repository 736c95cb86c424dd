"""The beat of a campaign's main loop, and Ctrl-C as a flag that ends it."""

import contextlib
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass

_POLL_SECONDS = 0.05


@dataclass
class Interruption:
    requested: bool = False


def ticks(seconds: float, interruption: Interruption) -> Iterator[float]:
    started = time.monotonic()
    while (elapsed := time.monotonic() - started) < seconds and not interruption.requested:
        yield elapsed
        time.sleep(_POLL_SECONDS)


@contextlib.contextmanager
def deferred_interruption() -> Iterator[Interruption]:
    """Turns Ctrl-C into a flag, so that it never cuts a step short. Under nohup, a hang-up stays ignored."""
    interruption = Interruption()

    def request(number: int, frame: object) -> None:
        interruption.requested = True

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    previous = {number: signal.signal(number, request) for number in numbers}
    try:
        yield interruption
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
