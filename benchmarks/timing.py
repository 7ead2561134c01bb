"""Random inputs, and the time and memory of a call on them."""

import contextlib
import io
import itertools
import statistics
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

Call = Callable[..., Any]
RNG = np.random.default_rng(2027)
SLOW = 3


def binary(n: int) -> tuple[Any, Any]:
    """Labels and probabilities of a fair classifier, 30% of them positive."""
    y = (RNG.random(n) < 0.3).astype(int)
    p = RNG.beta(2 + 3 * y, 5 - 3 * y)
    return y, np.column_stack([1 - p, p])


def multiclass(n: int, k: int = 10) -> tuple[Any, Any]:
    y, p = RNG.integers(k, size=n), RNG.standard_exponential((n, k))
    p[np.arange(n), y] *= 2 * k
    p /= p.sum(axis=1, keepdims=True)
    return y, p


def many_classes(n: int, k: int = 1000) -> tuple[Any, Any]:
    """Right probabilities in float32, with the mass of a row on a few dozen classes."""
    p = RNG.standard_exponential((n, k), np.float32) ** 6
    p /= p.sum(axis=1, keepdims=True)
    return (p.cumsum(axis=1)[:, :-1] < RNG.random((n, 1))).sum(axis=1), p


def answers(n: int) -> tuple[Any, Any]:
    """Confidences that are right, and whether each answer was."""
    confidence = RNG.beta(4, 1, n)
    return confidence, RNG.random(n) < confidence


def uniform(n: int) -> tuple[Any]:
    return (RNG.random(n),)


def regression(n: int) -> tuple[Any, Any]:
    predictions = RNG.normal(size=n)
    return predictions, predictions + RNG.normal(size=n)


def falling_losses(n: int, width: int = 100) -> tuple[Any, Any]:
    """One minus the recall of five labels, over a grid of thresholds."""
    grid = np.linspace(0, 1, width)
    return sum(RNG.beta(2, 5, (n, 1)) > grid for _ in range(5)) / 5, grid


def near(value: float) -> float:
    """A level that no earlier call has seen."""
    return value * (1 + RNG.random() / 20)


@contextlib.contextmanager
def silence() -> Iterator[None]:
    """No printouts, and no warnings: small classes are part of the work."""
    with (
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


def quietly(call: Call, *arguments: Any) -> Any:
    with silence():
        return call(*arguments)


def seconds(make: Call, *calls: Call, budget: float = 0.5) -> list[float]:
    """The median time of each call. They take turns, on a new input every round.

    There are at least three rounds, unless fewer have already taken `SLOW` seconds.
    """
    times: list[list[float]] = [[] for _ in calls]
    began = time.perf_counter()
    with silence():
        for rounds in itertools.count(1):
            for call, taken in zip(calls, times, strict=True):
                arguments = make()
                start = time.perf_counter()
                call(*arguments)
                taken.append(time.perf_counter() - start)
            if time.perf_counter() - began > max(budget, SLOW * (rounds < 3)):
                break
    return [statistics.median(taken) for taken in times]


def peak_megabytes(call: Call, arguments: tuple[Any, ...]) -> float:
    """What the call allocates at its peak, beyond its input."""
    tracemalloc.start()
    quietly(call, *arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def figure(x: float) -> str:
    """Two significant digits."""
    return f"{float(f'{x:.2g}'):,g}"


def verdict(target: str, met: bool) -> str:
    return target if met else f"{target}, **missed**"


def duration(t: float) -> str:
    unit, scale = ("s", 1) if t >= 1 else ("ms", 1e3) if t >= 1e-3 else ("µs", 1e6)
    return f"{figure(t * scale)}\N{NO-BREAK SPACE}{unit}"
