"""The geometry of the page's plots over the nights. A template draws them as SVG."""

import itertools
import math
import statistics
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
_DAY, _LONGEST_GAP = 24 * 60 * 60, 14


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str


@dataclass(frozen=True)
class Series:
    name: str
    colour: int
    stretches: list[list[Point]]  # of nights in a row
    latest: str


@dataclass(frozen=True)
class Plot:
    title: str
    series: list[Series]
    levels: list[Point]
    dates: list[Point]


type Values = Mapping[tuple[int, str], Sequence[float | None]]  # by colour and name, one for each night


def plots(digest: Digest) -> list[Plot]:
    nights = _with_gaps(digest.results.history[-NIGHTS_PLOTTED:])

    def of_each(measure: Callable[[Standing], float | None]) -> Values:
        return {
            (colour, name): [
                measure(night.standings[id]) if night and id in night.standings else None for night in nights
            ]
            for colour, (id, name) in enumerate(digest.names.items())
        }

    covered = {
        (0, "lines"): [
            night.coverage.lines.percent if night and night.coverage else None for night in nights
        ],
        (1, "branches"): [
            night.coverage.branches.percent if night and night.coverage else None for night in nights
        ],
    }
    language = of_each(lambda one: one.scores.language.percent)
    cpython = of_each(lambda one: one.scores.cpython.percent)
    candidates = [
        _plot("Language score", nights, language, "%"),
        _plot("CPython score", nights, cpython, "%"),
        _plot("Coverage of the runtime", nights, covered, "%"),
        _plot("Ops tested a second, by each job", nights, of_each(lambda one: one.speed or None), ""),
    ]
    return [plot for plot in candidates if plot]


def _with_gaps(history: Sequence[Night]) -> list[Night | None]:
    """None stands for a run that was due and did not happen."""
    waits = [(moment(b.started) - moment(a.started)).total_seconds() for a, b in itertools.pairwise(history)]
    usual = max(_DAY, statistics.median_low(waits or [0]))
    nights: list[Night | None] = [*history[:1]]
    for wait, night in zip(waits, history[1:], strict=True):
        nights += [None] * min(round(wait / usual) - 1, _LONGEST_GAP) + [night]
    return nights


def _plot(title: str, nights: Sequence[Night | None], values: Values, unit: str) -> Plot | None:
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

    started = {index: night.started for index, night in enumerate(nights) if night}
    series = []
    for (colour, name), row in values.items():
        stretches: list[list[Point]] = []
        for index, value in enumerate(row):
            if value is None:
                continue
            if index == 0 or row[index - 1] is None:
                stretches.append([])
            text = f"{value:,.10g}{unit}"
            stretches[-1].append(Point(x(index), y(value), f"{name}, {day(started[index])}: {text}"))
        series += [Series(name, colour, stretches, text)] if stretches else []
    labelled = range(len(nights) - 1, -1, -math.ceil(len(nights) / _MOST_DATES))
    dated = [(index, moment(started[index])) for index in labelled if index in started]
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
