"""Transformations that need no shuffle."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, count, islice, pairwise, product, repeat
from typing import Any, Self

from kindling import wire
from kindling.loops import RecordStage
from kindling.sources import PREVIEW_RECORD_COUNT, SourcedRecords, Sources
from kindling.steps import Step

from pyspark.core.operators.core import Core, assert_rdds


_ZIP_BATCH_SIZE = 256


def have_same_partitioner(rdds: Sequence[Core]) -> bool:
    return rdds[0].partitioner is not None and all(rdd.partitioner == rdds[0].partitioner for rdd in rdds)


def union[R: Core](rdds: Sequence[R]) -> R:
    assert_rdds("union", rdds)
    is_partitioner_aware = have_same_partitioner(rdds)
    lineages = [rdd._get_frozen_lineage() for rdd in rdds]
    partitioner = rdds[0].partitioner if is_partitioner_aware else None
    return rdds[0]._create_planned_rdd(
        "union", "union", "latest", lineages, is_partitioner_aware, decode=Step(), partitioner=partitioner
    )


def _create_batching_step(get_batch_sizes: Callable[[], Iterable[int]]) -> Step:
    """Its batches are pairs of their first record's index and their records."""

    def create_batches(_index: int, records: Iterator) -> Iterator[tuple[int, list]]:
        start_index = 0
        for size in get_batch_sizes():
            if not (batch := list(islice(records, size))):
                return
            yield start_index, batch
            start_index += len(batch)

    return Step(create_batches, writer=wire.PREBATCHED)


def _create_pyspark_batching_step(size: int | None) -> Step:
    return _create_batching_step(lambda: repeat(size) if size else (2 ** min(power, 13) for power in count()))


def _create_pairing_step(pair_items: Callable[[Sequence, Sequence], Iterable[tuple]]) -> Step:
    """Applies `pair_items` to each pair of batches, and to their indexes, which gives the sources."""

    def pair_records(_index: int, batch_pairs: Iterator) -> Iterator:
        sources: list[Sources] = []

        def generate_runs() -> Iterator[Iterable]:
            for (left_start, left), (right_start, right) in batch_pairs:
                if len(sources) < PREVIEW_RECORD_COUNT:
                    indexes = range(left_start, left_start + len(left)), range(right_start, right_start + len(right))
                    sources.extend(map(Sources, islice(pair_items(*indexes), PREVIEW_RECORD_COUNT)))
                yield pair_items(left, right)

        return SourcedRecords.from_runs(generate_runs(), sources)

    return Step(pair_records, input_format="paired")


def _zip_strictly(left: Sequence, right: Sequence) -> Iterator[tuple]:
    return zip(left, right, strict=True)


def _count_records(records: Iterator) -> int:
    last = deque(enumerate(records, 1), 1)
    return last[0][0] if last else 0


def _sample_copy_count(rng: random.Random, with_replacement: bool, fraction: float) -> int:
    if not with_replacement:
        return int(rng.random() < fraction)
    copy_count, elapsed = 0, rng.expovariate()
    while elapsed < fraction:
        copy_count, elapsed = copy_count + 1, elapsed + rng.expovariate()
    return copy_count


def _create_rng_factory(seed: int | None) -> Callable[[int], random.Random]:
    base_seed = random.SystemRandom().getrandbits(64) if seed is None else seed
    return lambda partition: random.Random(f"{base_seed}/{partition}")


class Narrow(Core):
    def map(self, f: Callable, preservesPartitioning: bool = False) -> Self:
        return self._create_narrow_rdd("map", RecordStage("map", f), preservesPartitioning, record_mapping="map")

    def flatMap(self, f: Callable[[Any], Iterable], preservesPartitioning: bool = False) -> Self:
        return self._create_narrow_rdd(
            "flatMap", RecordStage("flatMap", f), preservesPartitioning, record_mapping="flatMap"
        )

    def filter(self, f: Callable[[Any], object]) -> Self:
        return self._create_narrow_rdd("filter", RecordStage("filter", f), True, record_mapping="filter")

    def mapPartitions(self, f: Callable[[Iterator], Iterable], preservesPartitioning: bool = False) -> Self:
        return self._create_narrow_rdd(
            "mapPartitions", lambda _, records: f(records), preservesPartitioning, "consumed"
        )

    def mapPartitionsWithIndex(
        self, f: Callable[[int, Iterator], Iterable], preservesPartitioning: bool = False
    ) -> Self:
        return self._create_narrow_rdd("mapPartitionsWithIndex", f, preservesPartitioning, "consumed")

    mapPartitionsWithSplit = mapPartitionsWithIndex

    def glom(self) -> Self:
        return self._create_narrow_rdd("glom", lambda _, records: [list(records)], link="consumed")

    def keyBy(self, f: Callable) -> Self:
        return self._create_narrow_rdd("keyBy", RecordStage("keyBy", f), record_mapping="map")

    def keys(self) -> Self:
        return self._create_narrow_rdd("keys", RecordStage("getItem", 0), record_mapping="map")

    def values(self) -> Self:
        return self._create_narrow_rdd("values", RecordStage("getItem", 1), record_mapping="map")

    def mapValues(self, f: Callable) -> Self:
        return self._create_narrow_rdd("mapValues", RecordStage("mapValues", f), True, record_mapping="map")

    def flatMapValues(self, f: Callable[[Any], Iterable]) -> Self:
        return self._create_narrow_rdd("flatMapValues", RecordStage("flatMapValues", f), True, record_mapping="flatMap")

    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> Self:
        if not fraction >= 0:
            raise ValueError("Fraction must be nonnegative.")
        return self._create_sampled_rdd("sample", withReplacement, lambda _: fraction, seed)

    def sampleByKey(self, withReplacement: bool, fractions: dict, seed: int | None = None) -> Self:
        if not all(fraction >= 0 for fraction in fractions.values()):
            raise ValueError("Fractions must be nonnegative.")
        return self._create_sampled_rdd("sampleByKey", withReplacement, lambda pair: fractions[pair[0]], seed)

    def randomSplit(self, weights: Iterable[float], seed: int | None = None) -> list[Self]:
        weights, create_rng = list(weights), _create_rng_factory(seed)
        if not all(weight >= 0 for weight in weights) or not 0 < sum(weights) < math.inf:
            raise ValueError("Weights must be nonnegative, with a positive sum.")
        bounds = list(accumulate(weights, initial=0))

        def create_split(low: float, high: float) -> Self:
            def select_records(index: int, records: Iterator) -> Iterator:
                rng = create_rng(index)
                return (x for x in records if low <= rng.random() < high)

            return self._create_narrow_rdd("randomSplit", select_records, True, record_mapping="filter")

        return [create_split(low / bounds[-1], high / bounds[-1]) for low, high in pairwise(bounds)]

    def union(self, other: Self) -> Self:
        return union([self, other])

    def __add__(self, other: Self) -> Self:
        return self.union(other) if isinstance(other, Core) else NotImplemented

    def cartesian(self, other: Self) -> Self:
        assert_rdds("cartesian", [other])
        sides = [side._create_input(_create_pyspark_batching_step(side._batch_size)) for side in (self, other)]
        decode = _create_pairing_step(product)
        return self._create_planned_rdd("cartesian", "cartesian", "cartesian", sides, decode=decode)

    def zip(self, other: Self) -> Self:
        assert_rdds("zip", [other])
        if self.getNumPartitions() != other.getNumPartitions():
            raise ValueError("Can only zip with RDD which has the same number of partitions")
        batching_step = _create_batching_step(lambda: chain(repeat(1, PREVIEW_RECORD_COUNT), repeat(_ZIP_BATCH_SIZE)))
        return self._create_planned_rdd(
            "zip",
            "zip",
            "zipped",
            [self._create_input(batching_step), other._create_input(batching_step)],
            decode=_create_pairing_step(_zip_strictly),
        )

    def zipWithIndex(self) -> Self:
        sizes = self._get_partition_sizes("zipWithIndex") if self.getNumPartitions() > 1 else []
        start_indexes = list(accumulate(sizes, initial=0))
        return self._create_narrow_rdd(
            "zipWithIndex", lambda index, records: zip(records, count(start_indexes[index])), record_mapping="map"
        )

    def zipWithUniqueId(self) -> Self:
        stride = self.getNumPartitions()
        return self._create_narrow_rdd(
            "zipWithUniqueId", lambda index, records: zip(records, count(index, stride)), record_mapping="map"
        )

    def _get_partition_sizes(self, action: str) -> list[int]:
        return self._run_job(action, lambda records: [_count_records(records)])

    def _create_sampled_rdd(
        self, operator: str, with_replacement: bool, get_fraction: Callable, seed: int | None
    ) -> Self:
        create_rng = _create_rng_factory(seed)

        def sample_partition(index: int, records: Iterator) -> Iterator:
            rng = create_rng(index)
            return (x for x in records for _ in range(_sample_copy_count(rng, with_replacement, get_fraction(x))))

        return self._create_narrow_rdd(
            operator, sample_partition, True, record_mapping="flatMap" if with_replacement else "filter"
        )
