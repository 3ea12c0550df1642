"""Actions on numbers."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any


from pyspark.core.operators.core import Core
from pyspark.statcounter import StatCounter


def _is_present(value: Any) -> bool:
    return value is not None and value == value


def _find_min_and_max(records: Iterator) -> list:
    extrema: list = []
    for value in filter(_is_present, records):
        extrema = [min(extrema[0], value), max(extrema[1], value)] if extrema else [value, value]
    return extrema


def _get_uniform_width(edges: Sequence) -> float | None:
    """Validates `edges`, and returns the bucket width if it is uniform."""
    if len(edges) < 2:
        raise ValueError("buckets should have more than one value")
    if not all(map(_is_present, edges)):
        raise ValueError("can not have None or NaN in buckets")
    if sorted(edges) != list(edges):
        raise ValueError("buckets should be sorted")
    if len(set(edges)) < len(edges):
        raise ValueError("buckets should not contain duplicated values")
    if not isinstance(edges[0], int | float):
        return None
    widths = [high - low for low, high in pairwise(edges)]
    return (edges[-1] - edges[0]) / len(widths) if max(widths) - min(widths) < 1e-10 else None


class Numeric(Core):
    def sum(self) -> Any:
        return reduce(add, self._run_job("sum", lambda records: [sum(records)]), 0)

    def stats(self) -> StatCounter:
        return self._compute_stats("stats")

    def mean(self) -> float:
        return self._compute_stats("mean").mean()

    def variance(self) -> float:
        return self._compute_stats("variance").variance()

    def stdev(self) -> float:
        return self._compute_stats("stdev").stdev()

    def sampleVariance(self) -> float:
        return self._compute_stats("sampleVariance").sampleVariance()

    def sampleStdev(self) -> float:
        return self._compute_stats("sampleStdev").sampleStdev()

    def histogram(self, buckets: int | Sequence) -> tuple[Sequence, list[int]]:
        if not isinstance(buckets, int | list | tuple):
            raise TypeError("buckets should be a list or tuple or number(int or long)")
        edges, width = (
            self._compute_uniform_edges(buckets) if isinstance(buckets, int) else (buckets, _get_uniform_width(buckets))
        )
        low, high, last_index = edges[0], edges[-1], len(edges) - 2

        def count_partition(records: Iterator) -> list[list[int]]:
            counts = [0] * (last_index + 1)
            for value in filter(_is_present, records):
                if low <= value <= high:
                    counts[
                        min(int((value - low) / width) if width else bisect_right(edges, value) - 1, last_index)
                    ] += 1
            return [counts]

        return edges, [
            sum(column)
            for column in zip([0] * (last_index + 1), *self._run_job("histogram", count_partition), strict=True)
        ]

    def _compute_uniform_edges(self, bucket_count: int) -> tuple[list, float | None]:
        if bucket_count < 1:
            raise ValueError("number of buckets must be >= 1")
        if not (extrema := self._run_job("histogram", _find_min_and_max)):
            raise ValueError("can not generate buckets from empty RDD")
        low, high = min(extrema), max(extrema)
        if low == high or bucket_count == 1:
            return [low, high], None
        width = (high - low) / bucket_count
        if math.isinf(width):
            raise ValueError("Can not generate buckets with infinite value")
        if int(width) * bucket_count == high - low:
            width = int(width)
        return [*(index * width + low for index in range(bucket_count)), high], width

    def _compute_stats(self, action: str) -> StatCounter:
        return reduce(StatCounter.mergeStats, self._run_job(action, lambda xs: [StatCounter(xs)]), StatCounter())
