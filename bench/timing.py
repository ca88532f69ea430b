"""How long a contender is timed, and how often. All contenders share these rules."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

_SECONDS_OF_FIXED_WORK = 3.0
_MOST_REPEATS = 3
_SECONDS_FOR_REPEATS = 15.0
_MOST_EPOCHS = 10**8


@dataclass(frozen=True)
class Timing:
    updates: int  # the useful ones only
    seconds: float

    @property
    def rate(self) -> float:
        return self.updates / self.seconds


Timed = TypeVar("Timed", bound=Timing)


def wants_another(times: list[float], scale: float, budget: float = _SECONDS_FOR_REPEATS) -> bool:
    return len(times) < _MOST_REPEATS * scale and sum(times) < budget


def best_of_repeats(train: Callable[[], Timed], scale: float, first: Timed | None = None) -> Timed:
    timings = [first or train()]
    while wants_another([timing.seconds for timing in timings], scale):
        timings.append(train())
    return max(timings, key=lambda timing: timing.rate)


def fixed_work(train: Callable[[int], Timed], scale: float, epochs: int, seconds: float) -> Timed:
    """Times enough epochs to hide the start-up, given that `epochs` took `seconds`."""
    wanted = _SECONDS_OF_FIXED_WORK * scale
    while True:
        epochs = min(math.ceil(epochs * min(wanted / seconds, 1000)), _MOST_EPOCHS)
        timing = train(epochs)
        seconds = timing.seconds
        if seconds >= wanted / 2 or epochs == _MOST_EPOCHS:
            return best_of_repeats(partial(train, epochs), scale, timing)
