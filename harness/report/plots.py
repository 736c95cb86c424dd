"""The geometry of the page's plots over the nights. A template draws them as SVG."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from harness.report.digest import Digest, day
from harness.report.results import Night, Standing, moment

NIGHTS_PLOTTED = 120
WIDTH, HEIGHT = 480, 200
LEFT, RIGHT, TOP, BOTTOM = 48, 464, 12, 172
_STEPS = (1, 2, 5)
_MOST_INTERVALS = 5
_WIDEST_LINEAR_RATIO = 20
_MOST_DATES = 5


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str


@dataclass(frozen=True)
class Series:
    name: str
    colour: int
    points: list[Point]
    latest: str


@dataclass(frozen=True)
class Plot:
    title: str
    series: list[Series]
    levels: list[Point]
    dates: list[Point]


type Values = Mapping[tuple[int, str], Sequence[float | None]]  # by colour and name, one for each night


def plots(digest: Digest) -> list[Plot]:
    nights = digest.results.history[-NIGHTS_PLOTTED:]

    def of_each(measure: Callable[[Standing], float | None]) -> Values:
        return {
            (colour, name): [measure(one) if (one := night.standings.get(id)) else None for night in nights]
            for colour, (id, name) in enumerate(digest.names.items())
        }

    covered = {
        (0, "lines"): [night.coverage.lines.percent if night.coverage else None for night in nights],
        (1, "branches"): [night.coverage.branches.percent if night.coverage else None for night in nights],
    }
    language = of_each(lambda one: one.scores.language.percent)
    cpython = of_each(lambda one: one.scores.cpython.percent)
    candidates = [
        _plot("Language score", nights, language, "%"),
        _plot("CPython score", nights, cpython, "%"),
        _plot("Coverage of the runtime", nights, covered, "%"),
        _plot("Ops compared a second, by each job", nights, of_each(lambda one: one.speed or None), ""),
    ]
    return [plot for plot in candidates if plot]


def _plot(title: str, nights: Sequence[Night], values: Values, unit: str) -> Plot | None:
    present = [value for row in values.values() for value in row if value is not None]
    if not present:
        return None
    is_logarithmic = not unit and max(present) > _WIDEST_LINEAR_RATIO * min(present)
    scale: Callable[[float], float] = math.log10 if is_logarithmic else float
    if is_logarithmic:
        powers = range(math.floor(scale(min(present))), math.ceil(scale(max(present))) + 1)
        levels = [10.0**power for power in powers]
    else:
        levels = _levels(min(min(present), 99) if unit else 0, max(present))

    def x(index: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * (index / (len(nights) - 1) if len(nights) > 1 else 0.5), 1)

    def y(value: float) -> float:
        height = (scale(value) - scale(levels[0])) / (scale(levels[-1]) - scale(levels[0]))
        return round(BOTTOM - (BOTTOM - TOP) * height, 1)

    series = []
    for (colour, name), row in values.items():
        known = [
            (index, value, f"{value:,.10g}{unit}") for index, value in enumerate(row) if value is not None
        ]
        points = [
            Point(x(i), y(value), f"{name}, {day(nights[i].started)}: {text}") for i, value, text in known
        ]
        series += [Series(name, colour, points, known[-1][2])] if known else []
    stride = math.ceil(len(nights) / _MOST_DATES)
    dated = [(index, moment(nights[index].started)) for index in range(len(nights) - 1, -1, -stride)]
    return Plot(
        title,
        series,
        levels=[Point(LEFT, y(level), _short(level) + unit) for level in levels],
        dates=[Point(x(index), BOTTOM, f"{when.day} {when:%b}") for index, when in dated],
    )


def _levels(lowest: float, highest: float) -> list[float]:
    """At least two round values that take in the range."""
    steps = (step * 10**power for power in range(20) for step in _STEPS)
    step = next(one for one in steps if math.ceil(highest / one) - lowest // one <= _MOST_INTERVALS)
    first = int(lowest // step)
    return [index * step for index in range(first, max(math.ceil(highest / step), first + 1) + 1)]


def _short(value: float) -> str:
    size, suffix = next(
        pair for pair in ((1e6, "M"), (1e3, "k"), (1, "")) if value >= pair[0] or pair[0] == 1
    )
    return f"{value / size:g}{suffix}"
