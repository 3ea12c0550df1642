"""Transformations by key.

The engine groups, joins and spills by encoded key. Python only encodes the pairs, and decodes the result.
"""

import copy
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from typing import Any, Self

from kindling import task, wire
from kindling.equality import encode_group_keys
from kindling.hashing import Partitioner, portable_hash
from kindling.loops import CombineStage, RecordStage, Stage
from kindling.steps import Step

from pyspark.core.operators.core import Core, assert_rdds
from pyspark.core.operators.narrow import have_same_partitioner
from pyspark.resultiterable import ResultIterable


type Pairs = Iterable[tuple[Any, Any]]
type Columns = tuple[Sequence, Sequence]

# Smaller batches are not pre-grouped, since that saves little, and the first batch must have one run per record.
_MIN_PREGROUPED_BATCH_SIZE = 2**13
_PREGROUPED_CHUNK_BYTES = 2**20
_PAIR_WITH_NONE = RecordStage("pairWith", None)
# PySpark's joins and cogroups accept longer rows, and ignore all but the first two elements.
_FIRST_TWO = RecordStage("firstTwo")
_FLATTEN_RUNS = RecordStage("flatMapValues", iter)


def _split_pairs(pairs: list) -> Columns:
    return [key for key, _ in pairs], [value for _, value in pairs]


def _pregroup_pairs(pairs: list) -> Columns:
    """Returns keys, each with a run (a list) of values, so that a large batch hashes and sends each key once."""
    if len(pairs) < _MIN_PREGROUPED_BATCH_SIZE:
        return [key for key, _ in pairs], [[value] for _, value in pairs]
    runs = defaultdict(list)
    for key, value in pairs:
        runs[key].append(value)
    return list(runs), list(runs.values())


def _concatenate_runs(runs: list[list]) -> ResultIterable:
    return ResultIterable(runs[0] if len(runs) == 1 else list(chain.from_iterable(runs)))


def _create_keyed_writer(partitioner: Partitioner, split_pairs: Callable[[list], Columns]) -> wire.Writer:
    def split_columns(pairs: list) -> tuple[Columns, Columns]:
        keys, values = split_pairs(pairs)
        return (partitioner.get_partitions(keys), encode_group_keys(keys)), (keys, values)

    return (
        wire.create_column_writer("keyed", split_columns, _PREGROUPED_CHUNK_BYTES)
        if split_pairs is _pregroup_pairs
        else wire.create_column_writer("keyed", split_columns)
    )


def _create_key_id_step() -> Step:
    """Assigns integer ids to unencodable keys through a dict, which all inputs of a partition share."""
    operator_id = uuid.uuid4().hex

    def assign_key_ids(partition: int, batches: Iterator[list]) -> Iterator[list[int]]:
        key_ids = task.get_current_task().key_ids.setdefault((operator_id, partition), {})
        return ([key_ids.setdefault(key, len(key_ids)) for key in keys] for keys in batches)

    return Step(assign_key_ids, input_format="unencodableKeys", writer=wire.EACH_VALUE).serialize()


def _decode_groups(_index: int, groups: Pairs) -> Pairs:
    return ((key, _concatenate_runs(runs)) for key, (runs,) in groups)


def _decode_cogroups(_index: int, groups: Pairs) -> Pairs:
    return ((key, tuple(map(_concatenate_runs, sides))) for key, sides in groups)


def _create_group_step() -> Step:
    return Step(_decode_groups, input_format="groups")


def _create_cogroup_step() -> Step:
    return Step(_decode_cogroups, input_format="groups")


def _select_common_keys(_index: int, groups: Pairs) -> Iterator:
    return (key for key, sides in groups if all(sides))


class Grouping(Core):
    def combineByKey(
        self,
        createCombiner: Callable,
        mergeValue: Callable,
        mergeCombiners: Callable,
        numPartitions: int | None = None,
        partitionFunc: Callable = portable_hash,
    ) -> Self:
        return self._combine_by_key(
            "combineByKey", createCombiner, mergeValue, mergeCombiners, numPartitions, partitionFunc
        )

    def reduceByKey(
        self, func: Callable, numPartitions: int | None = None, partitionFunc: Callable = portable_hash
    ) -> Self:
        return self._combine_by_key("reduceByKey", None, func, func, numPartitions, partitionFunc)

    def aggregateByKey(
        self,
        zeroValue: Any,
        seqFunc: Callable,
        combFunc: Callable,
        numPartitions: int | None = None,
        partitionFunc: Callable = portable_hash,
    ) -> Self:
        create = _create_initializer(zeroValue, seqFunc)
        return self._combine_by_key("aggregateByKey", create, seqFunc, combFunc, numPartitions, partitionFunc)

    def foldByKey(
        self, zeroValue: Any, func: Callable, numPartitions: int | None = None, partitionFunc: Callable = portable_hash
    ) -> Self:
        return self._combine_by_key(
            "foldByKey", _create_initializer(zeroValue, func), func, func, numPartitions, partitionFunc
        )

    def groupByKey(self, numPartitions: int | None = None, partitionFunc: Callable = portable_hash) -> Self:
        return self._group_by_key("groupByKey", [], [], _create_group_step(), numPartitions, partitionFunc)

    def groupBy(self, f: Callable, numPartitions: int | None = None, partitionFunc: Callable = portable_hash) -> Self:
        return self._group_by_key(
            "groupBy",
            [],
            [RecordStage("keyBy", f)],
            _create_group_step(),
            numPartitions,
            partitionFunc,
            preserves_keys=False,
        )

    def distinct(self, numPartitions: int | None = None) -> Self:
        return self._intersect_distinct("distinct", [], numPartitions)

    def intersection(self, other: Self) -> Self:
        return self._intersect_distinct("intersection", [other], None)

    def subtract(self, other: Self, numPartitions: int | None = None) -> Self:
        decode = Step(_FLATTEN_RUNS, RecordStage("getItem", 0), input_format="unmatchedRuns")
        return self._group_by_key(
            "subtract",
            [other],
            [_PAIR_WITH_NONE],
            decode,
            numPartitions,
            link="sameRecord",
            record_mapping="match",
        )

    def subtractByKey(self, other: Self, numPartitions: int | None = None) -> Self:
        decode = Step(_FLATTEN_RUNS, input_format="unmatchedRuns")
        return self._group_by_key("subtractByKey", [other], [_FIRST_TWO], decode, numPartitions, record_mapping="match")

    def cogroup(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._group_by_key("cogroup", [other], [_FIRST_TWO], _create_cogroup_step(), numPartitions)

    def groupWith(self, other: Self, *others: Self) -> Self:
        return self._group_by_key("groupWith", [other, *others], [_FIRST_TWO], _create_cogroup_step(), None)

    def join(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join_by_key("join", "inner", other, numPartitions)

    def leftOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join_by_key("leftOuterJoin", "leftOuter", other, numPartitions)

    def rightOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join_by_key("rightOuterJoin", "rightOuter", other, numPartitions)

    def fullOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join_by_key("fullOuterJoin", "fullOuter", other, numPartitions)

    def _join_by_key(self, operator: str, join_type: str, other: Self, partition_count: int | None) -> Self:
        return self._create_copartitioned_rdd(
            operator,
            [other],
            [_FIRST_TWO],
            _split_pairs,
            Step(input_format="rows"),
            partition_count,
            record_mapping="match",
            join_type=join_type,
        )

    def _combine_by_key(
        self,
        operator: str,
        create: Callable | None,
        add: Callable,
        merge: Callable,
        partition_count: int | None,
        partition_function: Callable,
    ) -> Self:
        decode = Step(
            lambda _, groups: ((key, reduce(merge, totals)) for key, (totals,) in groups), input_format="groups"
        )
        return self._create_copartitioned_rdd(
            operator,
            [],
            [CombineStage(add, create)],
            _split_pairs,
            decode,
            partition_count,
            partition_function,
        )

    def _intersect_distinct(self, operator: str, others: list[Self], partition_count: int | None) -> Self:
        """Returns the distinct records that are in this RDD and in all `others`."""
        map_stages, decode = (
            [_PAIR_WITH_NONE, CombineStage(lambda first, _: first)],
            Step(_select_common_keys, input_format="groups"),
        )
        return self._create_copartitioned_rdd(
            operator,
            others,
            map_stages,
            _split_pairs,
            decode,
            partition_count,
            link="sameRecord",
            record_mapping="match" if others else None,
        )

    def _group_by_key(
        self,
        operator: str,
        others: list[Self],
        map_stages: Sequence[Stage],
        decode: Step,
        partition_count: int | None,
        partition_function: Callable = portable_hash,
        link: str = "sameKey",
        record_mapping: str | None = None,
        preserves_keys: bool = True,
    ) -> Self:
        """`decode` receives the values of a key as runs."""
        return self._create_copartitioned_rdd(
            operator,
            others,
            map_stages,
            _pregroup_pairs,
            decode,
            partition_count,
            partition_function,
            link,
            record_mapping,
            preserves_keys=preserves_keys,
        )

    def _create_copartitioned_rdd(
        self,
        operator: str,
        others: list[Self],
        map_stages: Sequence[Stage],
        split_pairs: Callable[[list], Columns],
        decode: Step,
        partition_count: int | None,
        partition_function: Callable = portable_hash,
        link: str = "sameKey",
        record_mapping: str | None = None,
        join_type: str | None = None,
        preserves_keys: bool = True,
    ) -> Self:
        """Cogroups the pairs that `map_stages` produce from this RDD and `others`, or with `join_type`, joins them."""
        rdds, preserves_keys = [self, *others], preserves_keys and link == "sameKey"
        assert_rdds(operator, others)

        def get_union_partition_count() -> int:
            return sum(
                rdd.getNumPartitions() for rdd in ([self] if preserves_keys and have_same_partitioner(rdds) else rdds)
            )

        partitioner = Partitioner(
            self._resolve_partition_count(partition_count, get_union_partition_count), partition_function
        )
        encode_step = Step(*map_stages, writer=_create_keyed_writer(partitioner, split_pairs))
        copartitioning = (
            [rdd._create_input(encode_step) for rdd in rdds],
            [preserves_keys and rdd.partitioner == partitioner for rdd in rdds],
            _create_key_id_step().handle,
            partitioner.numPartitions,
        )
        return self._create_planned_rdd(
            "join" if join_type else "cogroup",
            operator,
            link,
            copartitioning,
            join_type,
            decode=decode,
            record_mapping=record_mapping,
            partitioner=None if link == "sameRecord" else partitioner,
        )


def _create_initializer(zero: Any, add: Callable) -> Callable:
    return lambda value: add(copy.deepcopy(zero), value)
