"""Transformations that move records without grouping them: partitioning and sorting."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Self

from kindling import wire
from kindling.hashing import Partitioner, portable_hash
from kindling.loops import RecordStage
from kindling.ordering import encode_sort_keys, sort_ties
from kindling.round_robin import get_round_robin_start
from kindling.steps import Step

from pyspark.core.operators.core import Core


_ROUND_ROBIN_BATCH_SIZE = 10


def identity[T](value: T) -> T:
    return value


class Shuffles(Core):
    def partitionBy(self, numPartitions: int | None, partitionFunc: Callable = portable_hash) -> Self:
        partitioner = Partitioner(self._resolve_partition_count(numPartitions), partitionFunc)
        if partitioner == self.partitioner:
            return self
        partition_step = Step(
            lambda _, pairs: ((partitioner(key), (key, value)) for key, value in pairs), writer=wire.PARTITIONED
        )
        return self._create_shuffled_rdd("partitionBy", partition_step, partitioner.numPartitions, partitioner)

    def repartition(self, numPartitions: int) -> Self:
        return self._repartition_round_robin("repartition", self._resolve_partition_count(numPartitions))

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> Self:
        partition_count = self._resolve_partition_count(numPartitions)
        if shuffle:
            return self._repartition_round_robin("coalesce", partition_count)
        return self._create_planned_rdd(
            "coalesce", "coalesce", "latest", self._get_frozen_lineage(), partition_count, decode=Step()
        )

    def sortBy(self, keyfunc: Callable, ascending: bool = True, numPartitions: int | None = None) -> Self:
        return self._create_sorted_rdd("sortBy", keyfunc, ascending, self._resolve_partition_count(numPartitions))

    def sortByKey(self, ascending: bool = True, numPartitions: int | None = None, keyfunc: Callable = identity) -> Self:
        get_key = itemgetter(0) if keyfunc is identity else lambda pair: keyfunc(pair[0])
        partition_count = self._resolve_partition_count(numPartitions)
        # PySpark's shuffle makes a tuple of each pair, and a sort into one partition has none.
        return self._create_sorted_rdd(
            "sortByKey", get_key, ascending, partition_count, *([RecordStage("asTuple")] if partition_count > 1 else [])
        )

    def repartitionAndSortWithinPartitions(
        self,
        numPartitions: int | None = None,
        partitionFunc: Callable = portable_hash,
        ascending: bool = True,
        keyfunc: Callable = identity,
    ) -> Self:
        partitioner = Partitioner(self._resolve_partition_count(numPartitions), partitionFunc)

        def split_columns(pairs: list) -> tuple[Sequence, list]:
            encoded_keys, records = encode_sort_keys(
                [keyfunc(key) for key, _ in pairs], [(key, value) for key, value in pairs]
            )
            return [
                (partitioner(key), encoded_key) for (key, _), encoded_key in zip(pairs, encoded_keys, strict=True)
            ], [records]

        return self._create_planned_rdd(
            "sortWithinPartitions",
            "repartitionAndSortWithinPartitions",
            "latest",
            self._create_input(Step(writer=wire.create_column_writer("labeled", split_columns))),
            partitioner.numPartitions,
            bool(ascending),
            decode=Step(lambda _, records: sort_ties(records, ascending), input_format="fragments"),
            partitioner=partitioner,
        )

    def _create_sorted_rdd(
        self, operator: str, get_key: Callable, ascending: bool, partition_count: int, *map_stages: RecordStage
    ) -> Self:
        def split_columns(records: list) -> tuple[Sequence, list]:
            encoded_keys, payloads = encode_sort_keys([get_key(record) for record in records], records)
            return encoded_keys, [payloads]

        def split_sample_columns(keys: list) -> tuple[Sequence, list]:
            return encode_sort_keys(keys, keys)[0], []

        source = self._create_input(Step(*map_stages, writer=wire.create_column_writer("labeled", split_columns)))
        sample = (
            Step(RecordStage("map", get_key), writer=wire.create_column_writer("labeled", split_sample_columns))
            .serialize()
            .handle
        )
        decode = Step(lambda _, records: sort_ties(records, ascending), input_format="fragments")
        return self._create_planned_rdd(
            "sort", operator, "latest", source, sample, partition_count, bool(ascending), decode=decode
        )

    def _repartition_round_robin(self, operator: str, partition_count: int) -> Self:
        def assign_partitions(index: int, records: Iterator) -> Iterator:
            start_partition = get_round_robin_start(index, partition_count)
            return (
                ((start_partition + record_index // _ROUND_ROBIN_BATCH_SIZE) % partition_count, x)
                for record_index, x in enumerate(records)
            )

        return self._create_shuffled_rdd(operator, Step(assign_partitions, writer=wire.PARTITIONED), partition_count)

    def _create_shuffled_rdd(
        self, operator: str, partition_step: Step, partition_count: int, partitioner: Partitioner | None = None
    ) -> Self:
        source, decode = self._create_input(partition_step), Step(input_format="fragments")
        return self._create_planned_rdd(
            "shuffle", operator, "latest", source, partition_count, decode=decode, partitioner=partitioner
        )
