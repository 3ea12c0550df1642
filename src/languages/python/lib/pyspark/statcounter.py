import copy
import math
from collections.abc import Iterable
from typing import Self


class StatCounter:
    """The count, mean and variance of some numbers. It has Spark's order of operations, so the last digits agree."""

    def __init__(self, values: Iterable[float] | None = None) -> None:
        self.n, self.mu, self.m2 = 0, 0.0, 0.0
        self.minValue, self.maxValue = math.inf, -math.inf
        for value in values or ():
            self.merge(value)

    def merge(self, value: float) -> Self:
        delta = value - self.mu
        self.n += 1
        self.mu += delta / self.n
        self.m2 += delta * (value - self.mu)
        self._update_min_max(value, value)
        return self

    def mergeStats(self, other: StatCounter) -> Self:
        if self.n == 0:
            vars(self).update(vars(other))
        elif other.n > 0:
            delta, total = other.mu - self.mu, self.n + other.n
            if other.n * 10 < self.n:
                self.mu += delta * other.n / total
            elif self.n * 10 < other.n:
                self.mu = other.mu - delta * self.n / total
            else:
                self.mu = (self.mu * self.n + other.mu * other.n) / total
            self.m2 += other.m2 + delta * delta * self.n * other.n / total
            self.n = total
            self._update_min_max(other.minValue, other.maxValue)
        return self

    def _update_min_max(self, low: float, high: float) -> None:
        if low != low:
            # NaN propagates, as in NumPy.
            self.minValue = self.maxValue = math.nan
        self.minValue, self.maxValue = float(min(self.minValue, low)), float(max(self.maxValue, high))

    def copy(self) -> Self:
        return copy.copy(self)

    def count(self) -> int:
        return self.n

    def mean(self) -> float:
        return self.mu

    def sum(self) -> float:
        return self.n * self.mu

    def min(self) -> float:
        return self.minValue

    def max(self) -> float:
        return self.maxValue

    def variance(self) -> float:
        return self.m2 / self.n if self.n > 0 else math.nan

    def sampleVariance(self) -> float:
        return self.m2 / (self.n - 1) if self.n > 1 else math.nan

    def stdev(self) -> float:
        return math.sqrt(self.variance())

    def sampleStdev(self) -> float:
        return math.sqrt(self.sampleVariance())

    def asDict(self, sample: bool = False) -> dict[str, float]:
        """As in PySpark, the variance is the sample variance unless `sample` is true."""
        variance = self.variance() if sample else self.sampleVariance()
        totals = {"count": self.n, "mean": self.mu, "sum": self.sum(), "min": self.min(), "max": self.max()}
        return totals | {"stdev": math.sqrt(variance), "variance": variance}

    def __repr__(self) -> str:
        return f"(count: {self.n}, mean: {self.mu}, stdev: {self.stdev()}, max: {self.max()}, min: {self.min()})"
