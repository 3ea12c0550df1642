"""An RDD's link to the engine's lineage, and the few primitives from which its methods are built."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn, Protocol, Self

from kindling.hashing import Partitioner
from kindling.loops import Stage
from kindling.session import Session
from kindling.steps import Step, assign_snapshot, take_snapshot
from pyodide.ffi import JsProxy

from pyspark.conf import SparkConf
from pyspark.storagelevel import StorageLevel

# PySpark runs these in the JVM, so their class is `RDD`, not `PipelinedRDD`.
_JVM_PLANS = {"union", "coalesce", "zip", "cartesian", "shuffle"}


class RddContext(Protocol):
    """The part of `SparkContext` that an RDD uses."""

    _session: Session
    _conf: SparkConf
    defaultParallelism: int

    def getCheckpointDir(self) -> str | None: ...


def assert_rdds(operator: str, values: Iterable[object]) -> None:
    for value in values:
        if not isinstance(value, Core):
            raise TypeError(f"{operator} needs an RDD, but got a {type(value).__name__}. Use sc.parallelize.")


class Core:
    def __init__(
        self,
        ctx: RddContext,
        lineage: JsProxy,
        partitioner: Partitioner | None = None,
        step: Step | None = None,
        pipeline_parent: Core | None = None,
        batch_size: int | None = None,
    ) -> None:
        self.ctx = self.context = ctx
        self.partitioner = partitioner
        self.is_cached = self.is_checkpointed = False
        self._lineage = lineage
        self._call_engine = ctx._session.call
        self._step = step
        self._pipeline_parent = pipeline_parent
        # PySpark's batch size, which determines the order of a cartesian product. `None` is auto-batching.
        self._batch_size = batch_size
        self._level = StorageLevel.NONE
        # Keyed by the length of the pipeline, which caching an ancestor changes.
        self._snapshot: tuple[int, JsProxy] | None = None
        self._is_checkpoint_local = False

    def id(self) -> int:
        return self._lineage.id

    def name(self) -> str | None:
        return self._lineage.name

    def setName(self, name: str) -> Self:
        self._lineage.name = name
        return self

    def getNumPartitions(self) -> int:
        return self._call_engine("getNumPartitions", self._lineage)

    def toDebugString(self) -> bytes:
        return self._call_engine("toDebugString", self._get_frozen_lineage()).encode()

    def cache(self) -> Self:
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_ONLY) -> Self:
        self._call_engine("persist", self._get_frozen_lineage(), storageLevel.useMemory, storageLevel.useDisk)
        self._level, self.is_cached = storageLevel, storageLevel != StorageLevel.NONE
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        return self.persist(StorageLevel.NONE)

    def getStorageLevel(self) -> StorageLevel:
        return self._level

    def checkpoint(self) -> None:
        self._get_frozen_lineage().persistence.requestCheckpoint()
        self.is_checkpointed = True
        # Pipelines end here from now on, and these would retain every ancestor's checkpoint.
        self._step = self._pipeline_parent = self._snapshot = None

    def localCheckpoint(self) -> None:
        self.checkpoint()
        self._is_checkpoint_local = True

    def isCheckpointed(self) -> bool:
        return self._lineage.persistence.isCheckpointed

    def isLocallyCheckpointed(self) -> bool:
        return self._is_checkpoint_local

    def getCheckpointFile(self) -> str | None:
        """Returns a path in Spark's format. No such file exists, since the engine stores checkpoints as blocks."""
        is_saved = self.isCheckpointed() and not self._is_checkpoint_local
        return f"{self.ctx.getCheckpointDir() or 'checkpoints'}/rdd-{self.id()}" if is_saved else None

    def __repr__(self) -> str:
        return self._call_engine("describeRdd", self._lineage)

    def __reduce__(self) -> NoReturn:
        raise RuntimeError(
            "A function that runs in a task refers to an RDD, which can only be used in the driver. "
            "Use join to combine RDDs, or collect the small one and share it with sc.broadcast."
        )

    @staticmethod
    def _get_rdd_class(is_pipelined: bool) -> type[Core]:
        """Returns the class of a derived RDD. `RDD` implements it."""
        raise NotImplementedError

    def _get_pipeline_steps(self) -> list[Step]:
        """Returns the steps that PySpark would pickle as one function to compute this RDD."""
        steps, rdd = [], self
        while rdd and rdd._step and not (rdd.is_cached or rdd.is_checkpointed):
            steps.append(rdd._step)
            rdd = rdd._pipeline_parent
        return steps[::-1]

    def _get_frozen_lineage(self) -> JsProxy:
        """Returns the lineage with its captured variables frozen at the first call, as PySpark's `_jrdd` does."""
        steps = self._get_pipeline_steps()
        if steps:
            if self._snapshot is None or self._snapshot[0] != len(steps):
                self._snapshot = len(steps), take_snapshot(steps)
            assign_snapshot(steps, self._snapshot[1])
        return self._lineage

    def _create_input(self, step: Step) -> tuple[JsProxy, JsProxy]:
        """Returns the lineage and `step`, serialized with the current values of their captured variables."""
        if steps := self._get_pipeline_steps():
            assign_snapshot(steps, take_snapshot(steps))
        return self._lineage, step.serialize().handle

    def _create_narrow_rdd(
        self,
        operator: str,
        stage: Stage,
        preserves_partitioning: bool = False,
        link: str = "latest",
        record_mapping: str | None = None,
    ) -> Any:
        step = Step(stage)
        lineage = self._call_engine("createNarrowRdd", operator, link, record_mapping, self._lineage, step.handle)
        partitioner = self.partitioner if preserves_partitioning else None
        return self._get_rdd_class(True)(self.ctx, lineage, partitioner, step, self)

    def _create_planned_rdd(
        self,
        plan: str,
        operator: str,
        link: str,
        *inputs: Any,
        decode: Step,
        partitioner: Partitioner | None = None,
        record_mapping: str | None = None,
    ) -> Any:
        """Creates an RDD with the builder named `plan` in `plans.ts`. `decode` produces its records."""
        lineage = self._call_engine(
            "createPlannedRdd", plan, operator, link, record_mapping, decode.serialize().handle, *inputs
        )
        return self._get_rdd_class(plan not in _JVM_PLANS)(self.ctx, lineage, partitioner, decode)

    def _run_job(
        self, action: str, function: Callable[[Iterator], Iterable], partitions: Iterable | None = None
    ) -> list:
        return self._collect_records(action, self._create_input(Step(lambda _, records: function(records))), partitions)

    def _collect_records(
        self, action: str, source: tuple[JsProxy, JsProxy], partitions: Iterable | None = None
    ) -> list:
        batches = self._call_engine("collect", action, source, None if partitions is None else list(partitions))
        return [record for batch in batches.to_py() for record in pickle.loads(batch)]

    def _resolve_partition_count(
        self, numPartitions: int | None, get_default_count: Callable[[], int] | None = None
    ) -> int:
        if numPartitions is None:
            if self.ctx._conf.contains("spark.default.parallelism"):
                return self.ctx.defaultParallelism
            return max((get_default_count or self.getNumPartitions)(), 1)
        if numPartitions < 1:
            raise ValueError("Number of partitions must be positive.")
        return numPartitions
