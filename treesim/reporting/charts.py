"""Geometry for the SVG in the template `charts.html`.

No plotting library is used, as importing one and drawing would double the time of a re-scoring run.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    """Maps values to a fraction of the plot, between round ticks."""

    ticks: list[float]

    @classmethod
    def covering(cls, values: Iterable[float]) -> "Axis":
        finite = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
        low, high = min(finite), max(finite)
        rough = max(high - low, 0.004, abs(high) * 1e-6) / 5
        magnitude = 10 ** math.floor(math.log10(rough))
        step = next(magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor >= rough)
        first = math.floor(low / step + 1e-9)
        return cls([round(step * k, 10) for k in range(first, max(math.ceil(high / step - 1e-4), first + 1) + 1)])

    def __call__(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class Lines:
    title: str
    x_label: str
    steps: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    kind = "lines"

    @property
    def axis(self) -> Axis:
        return Axis.covering(value for values in self.series.values() for value in values if value is not None)


@dataclass(frozen=True)
class Intervals:
    title: str
    rows: Sequence[tuple[str, float, float, float]]  # label, estimate, low, high
    kind = "intervals"

    @property
    def axis(self) -> Axis:
        return Axis.covering(value for _, *values in self.rows for value in values)


@dataclass(frozen=True)
class Scatter:
    title: str
    points: Sequence[tuple[float, float]]  # gold, score
    kind = "scatter"

    @property
    def axes(self) -> tuple[Axis, Axis]:
        return Axis.covering(x for x, _ in self.points), Axis.covering(y for _, y in self.points)


@dataclass(frozen=True)
class Curves:
    """Both axes run from 0 to 1."""

    title: str
    x_label: str
    series: Mapping[str, Sequence[tuple[float, float]]]
    has_diagonal: bool = True
    kind = "curves"
    axis = Axis([0, 0.2, 0.4, 0.6, 0.8, 1])


Chart = Lines | Intervals | Scatter | Curves
