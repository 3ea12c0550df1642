"""Actions, which run jobs and block until they end."""

import heapq
import math
import random
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import accumulate, chain, islice
from os import fspath
from typing import Any

from kindling import loops, wire
from kindling.hashing import portable_hash
from kindling.loops import CombineStage, RecordStage
from kindling.steps import Step

from pyspark.core.operators.grouping import Grouping
from pyspark.core.operators.narrow import Narrow
from pyspark.core.operators.shuffles import identity

_TAKE_SCALE_UP_FACTOR = 4


def _create_partition_reducer(f: Callable) -> Callable[[Iterator], Iterator]:
    return lambda records: (reduce(f, records, first) for first in records)


def _format_line(record: Any) -> str:
    return record.decode(errors="replace") if isinstance(record, bytes) else str(record)


class Actions(Narrow, Grouping):
    def collect(self) -> list:
        return self._collect_records("collect", (self._get_frozen_lineage(), Step().serialize().handle))

    def collectAsMap(self) -> dict:
        return dict(self._run_job("collectAsMap", identity))

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator:
        partitions = range(self.getNumPartitions())
        return chain.from_iterable(self._run_job("toLocalIterator", identity, [index]) for index in partitions)

    def count(self) -> int:
        return sum(self._get_partition_sizes("count"))

    def take(self, num: int) -> list:
        return self._take_records("take", num)

    def first(self) -> Any:
        for record in self._take_records("first", 1):
            return record
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        return not self._take_records("isEmpty", 1)

    def top(self, num: int, key: Callable | None = None) -> list:
        return heapq.nlargest(num, self._run_job("top", lambda records: heapq.nlargest(num, records, key)), key)

    def takeOrdered(self, num: int, key: Callable | None = None) -> list:
        if num < 0:
            raise ValueError("top N cannot be negative.")
        return heapq.nsmallest(
            num, self._run_job("takeOrdered", lambda records: heapq.nsmallest(num, records, key)), key
        )

    def takeSample(self, withReplacement: bool, num: int, seed: int | None = None) -> list:
        if num < 0:
            raise ValueError("Sample size cannot be negative.")
        *start_indexes, total = accumulate(self._get_partition_sizes("takeSample"), initial=0)
        if total == 0:
            return []
        rng, indexes = random.Random(seed), range(total)
        sampled_indexes = rng.choices(indexes, k=num) if withReplacement else rng.sample(indexes, min(num, total))
        selected_indexes = set(sampled_indexes)
        select_step = Step(
            lambda index, records: (
                row for row in enumerate(records, start_indexes[index]) if row[0] in selected_indexes
            )
        )
        records_by_index = dict(self._collect_records("takeSample", self._create_input(select_step)))
        return [records_by_index[index] for index in sampled_indexes if index in records_by_index]

    def reduce(self, f: Callable) -> Any:
        return self._reduce_records("reduce", f)

    def min(self, key: Callable | None = None) -> Any:
        return self._reduce_records("min", lambda a, b: min(a, b, key=key))

    def max(self, key: Callable | None = None) -> Any:
        return self._reduce_records("max", lambda a, b: max(a, b, key=key))

    def fold(self, zeroValue: Any, op: Callable) -> Any:
        return reduce(op, self._run_job("fold", lambda records: [reduce(op, records, zeroValue)]), zeroValue)

    def aggregate(self, zeroValue: Any, seqOp: Callable, combOp: Callable) -> Any:
        return reduce(
            combOp, self._run_job("aggregate", lambda records: [reduce(seqOp, records, zeroValue)]), zeroValue
        )

    def treeReduce(self, f: Callable, depth: int = 2) -> Any:
        for total in self._aggregate_tree("treeReduce", _create_partition_reducer(f), f, depth):
            return total
        raise ValueError("Cannot reduce empty RDD.")

    def treeAggregate(self, zeroValue: Any, seqOp: Callable, combOp: Callable, depth: int = 2) -> Any:
        totals = self._aggregate_tree(
            "treeAggregate", lambda records: [reduce(seqOp, records, zeroValue)], combOp, depth
        )
        return totals[0] if totals else zeroValue

    def foreach(self, f: Callable) -> None:
        self._run_job("foreach", lambda records: deque((f(record) for record in records), 0))

    def foreachPartition(self, f: Callable[[Iterator], Any]) -> None:
        def call(records: Iterator) -> Iterable:
            result = f(records)
            return deque(result if isinstance(result, Iterable) else (), 0)

        self._run_job("foreachPartition", call)

    def countByValue(self) -> dict[Any, int]:
        return self._count_keys("countByValue", identity)

    def countByKey(self) -> dict[Any, int]:
        return self._count_keys("countByKey", lambda pairs: (pair[0] for pair in pairs))

    def reduceByKeyLocally(self, func: Callable) -> dict:
        combine = CombineStage(func, max_key_count=sys.maxsize)
        partials = self._collect_records("reduceByKeyLocally", self._create_input(Step(combine)))
        return dict(loops.run_stages([(combine, 0)], iter(partials)))

    def lookup(self, key: Any) -> list:
        partitions = self.partitioner and [self.partitioner(key)]
        return self._run_job("lookup", lambda pairs: (pair[1] for pair in pairs if pair[0] == key), partitions)

    def countApproxDistinct(self, relativeSD: float = 0.05) -> int:
        if relativeSD < 0.000017:
            raise ValueError("relativeSD should be greater than 0.000017")
        hashes = Step(RecordStage("map", portable_hash), RecordStage("map", str), writer=wire.VALUES)
        return self._call_engine("countApproxDistinct", self._create_input(hashes), relativeSD)

    def saveAsTextFile(self, path: str, compressionCodecClass: str | None = None) -> None:
        if compressionCodecClass:
            raise NotImplementedError("Kindling saves text uncompressed. Leave out compressionCodecClass.")
        lines = Step(RecordStage("map", _format_line), writer=wire.VALUES)
        self._save_file("saveAsTextFile", lines, path, "text")

    def saveAsPickleFile(self, path: str, batchSize: int = 10) -> None:
        self._save_file("saveAsPickleFile", Step(writer=wire.STANDALONE), path, "objects")

    def _save_file(self, action: str, step: Step, path: str, file_format: str) -> None:
        self._call_engine(
            "save", action, self._create_input(step), self.ctx._session.files.to_store_path(fspath(path)), file_format
        )

    def _reduce_records(self, action: str, f: Callable) -> Any:
        if partials := self._run_job(action, _create_partition_reducer(f)):
            return reduce(f, partials)
        raise ValueError("Can not reduce() empty RDD")

    def _count_keys(self, action: str, get_keys: Callable[[Iterator], Iterable]) -> dict[Any, int]:
        totals: dict[Any, int] = defaultdict(int)
        for value, count in self._run_job(action, lambda records: Counter(get_keys(records)).items()):
            totals[value] += count
        return totals

    def _take_records(self, action: str, num: int) -> list:
        """Scans one partition, and then as many more as the records found so far suggest."""
        taken, scanned_count, partition_count = [], 0, self.getNumPartitions()
        while (remaining_count := num - len(taken)) > 0 and scanned_count < partition_count:
            estimate = int(1.5 * num * scanned_count / len(taken)) - scanned_count if taken else partition_count
            end = min(scanned_count + max(min(estimate, scanned_count * _TAKE_SCALE_UP_FACTOR), 1), partition_count)
            taken += self._run_job(
                action, lambda records, limit=remaining_count: islice(records, limit), range(scanned_count, end)
            )
            scanned_count = end
        return taken[: max(num, 0)]

    def _aggregate_tree(
        self, action: str, aggregate_partition: Callable[[Iterator], Iterable], merge: Callable, depth: int
    ) -> list:
        """Merges partial results in up to `depth` levels of shuffles. Returns a list of the result, or an empty one."""
        if depth < 1:
            raise ValueError(f"Depth cannot be smaller than 1 but got {depth}.")
        partials, count = self.mapPartitions(aggregate_partition), self.getNumPartitions()
        scale = max(math.ceil(count ** (1 / depth)), 2)
        while count > scale + count / scale:
            count /= scale
            keyed = partials.mapPartitionsWithIndex(lambda index, xs, n=int(count): ((index % n, x) for x in xs))
            partials = keyed.reduceByKey(merge, int(count)).values()
        return list(_create_partition_reducer(merge)(iter(partials._run_job(action, _create_partition_reducer(merge)))))
