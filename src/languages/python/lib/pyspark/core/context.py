import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NoReturn, Self

from kindling import session
from kindling.steps import Step

from pyspark.accumulators import Accumulator, AccumulatorParam, AddingAccumulatorParam
from pyspark.conf import SparkConf
from pyspark.core.broadcast import Broadcast
from pyspark.core.operators.narrow import union
from pyspark.core.rdd import RDD, PipelinedRDD

_MAX_BATCH_SIZE = 1024


class _ActiveContextDescriptor:
    def __get__(self, _instance: object, _owner: type) -> SparkContext | None:
        return session.get_current_session().context


class SparkContext:
    """The entry point. Every master URL means this page, and `local[N]` sets the default parallelism."""

    version = "4.1.2"
    pythonVer = "3.14"
    uiWebUrl = None
    _active_spark_context = _ActiveContextDescriptor()

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        sparkHome: str | None = None,
        pyFiles: list[str] | None = None,
        environment: dict | None = None,
        batchSize: int = 0,
        serializer: Any = None,
        conf: SparkConf | None = None,
    ) -> None:
        self._session = session.get_current_session()
        self._conf = SparkConf().setAll(conf.getAll() if conf else [])
        self.master = master or self._conf.get("spark.master", f"local[{self._session.bridge.defaultParallelism}]")
        self.appName = appName or self._conf.get("spark.app.name", self._session.bridge.appName)
        self._conf.setMaster(self.master).setAppName(self.appName)
        self.startTime = int(time.time() * 1000)
        self.applicationId = f"local-{self.startTime}"
        self._conf.set("spark.app.id", self.applicationId)

        thread_count_match = re.match(r"local\[\s*(\d+)", "local[1]" if self.master == "local" else self.master)
        parallelism = thread_count_match[1] if thread_count_match else self._session.bridge.defaultParallelism
        self.defaultParallelism = int(self._conf.get("spark.default.parallelism", parallelism))
        self.defaultMinPartitions = min(self.defaultParallelism, 2)
        self._context = self._session.call("createContext", self.defaultParallelism)
        self.sparkHome, self.environment = sparkHome, environment or {}
        self._properties: dict[str, str] = {}
        self._checkpoint_dir: str | None = None
        self._is_predefined = False
        self._session.context = self

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        active = session.get_current_session().context
        is_replaceable = active and active._is_predefined and conf and conf.getAll()
        return active if active and not is_replaceable else cls(conf=conf)

    @classmethod
    def setSystemProperty(cls, key: str, value: str) -> None:
        """There is no JVM to read it."""

    def sparkUser(self) -> str:
        return "kindling"

    def stop(self) -> None:
        self._session.call("stopContext", self._context)
        if self._session.context is self:
            self._session.context = None

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def parallelize[T](self, c: Iterable[T], numSlices: int | None = None) -> RDD[T]:
        slice_count = self._resolve_slice_count(numSlices)
        if isinstance(c, range):
            return self._create_range_rdd("parallelize", c, slice_count)
        # PySpark splits the data into batches first, and assigns whole batches to partitions.
        records = list(c)
        size = max(1, min(len(records) // slice_count, _MAX_BATCH_SIZE))
        batches = [records[start : start + size] for start in range(0, len(records), size)]
        bounds = [len(batches) * index // slice_count for index in range(slice_count + 1)]
        slices = [
            list(map(self._session.serializer.pickle_data, batches[start:end])) for start, end in pairwise(bounds)
        ]
        return self._create_source_rdd("parallelize", slices, Step(), size)

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD[int]:
        numbers = range(0, start, step) if end is None else range(start, end, step)
        return self._create_range_rdd("range", numbers, self._resolve_slice_count(numSlices))

    def emptyRDD(self) -> RDD:
        return self._create_source_rdd("emptyRDD", [], Step())

    def union[T](self, rdds: list[RDD[T]]) -> RDD[T]:
        return union(list(rdds))

    def textFile(self, name: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD[str]:
        lines = self._create_file_rdd("textFile", name, minPartitions)
        return lines if use_unicode else lines.map(str.encode)

    def wholeTextFiles(self, path: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        files = self._create_file_rdd("wholeTextFiles", path, minPartitions)
        return files if use_unicode else files.map(lambda file: (file[0].encode(), file[1].encode()))

    def binaryFiles(self, path: str, minPartitions: int | None = None) -> RDD[tuple[str, bytes]]:
        return self._create_file_rdd("binaryFiles", path, minPartitions)

    def pickleFile(self, name: str, minPartitions: int | None = None) -> RDD:
        decode, path = Step().serialize().handle, self._upload_files(name)
        lineage = self._session.call("createPickleFileRdd", self._context, decode, path, minPartitions)
        return RDD(self, lineage, batch_size=1)

    def broadcast[T](self, value: T) -> Broadcast[T]:
        return Broadcast(value)

    def accumulator[T](self, value: T, accum_param: AccumulatorParam[T] | None = None) -> Accumulator[T]:
        if accum_param is None and not isinstance(value, int | float | complex):
            raise TypeError(f"No default accumulator param for type {type(value)}")
        zero: Any = 0 if isinstance(value, int) else 0.0 if isinstance(value, float) else 0j
        return Accumulator(value, accum_param or AddingAccumulatorParam(zero))

    def runJob[T, U](
        self,
        rdd: RDD[T],
        partitionFunc: Callable[[Iterator[T]], Iterable[U]],
        partitions: Iterable[int] | None = None,
        allowLocal: bool = False,
    ) -> list[U]:
        return rdd._run_job("runJob", partitionFunc, partitions)

    def setLogLevel(self, logLevel: str) -> None:
        self._session.call("callContextMethod", self._context, "setLogLevel", logLevel)

    def setJobDescription(self, value: str | None) -> None:
        self._session.call("callContextMethod", self._context, "setJobDescription", value)

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        self.setLocalProperty("spark.jobGroup.id", groupId)
        self.setJobDescription(description)

    def cancelJobGroup(self, groupId: str) -> None:
        """A program has one thread, so none of its jobs is running when it calls this."""

    def setLocalProperty(self, key: str, value: str) -> None:
        self._properties[key] = value

    def getLocalProperty(self, key: str) -> str | None:
        return self._properties.get(key)

    def cancelAllJobs(self) -> None:
        self._session.call("callContextMethod", self._context, "cancelAllJobs")

    def setCheckpointDir(self, dirName: str) -> None:
        self._checkpoint_dir = dirName

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_dir

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def __reduce__(self) -> NoReturn:
        raise RuntimeError(
            "A function that runs in a task refers to the SparkContext, which can only be used in the driver. "
            "Use join to combine RDDs, or sc.broadcast to share a value."
        )

    def _resolve_slice_count(self, numSlices: int | None) -> int:
        slice_count = self.defaultParallelism if numSlices is None else int(numSlices)
        if slice_count < 1:
            raise ValueError(f"Positive number of partitions required, but numSlices is {numSlices}.")
        return slice_count

    def _create_range_rdd(self, operator: str, numbers: range, slice_count: int) -> RDD:
        size = max(0, -((numbers.start - numbers.stop) // numbers.step))
        step = Step(lambda index, _: numbers[size * index // slice_count : size * (index + 1) // slice_count])
        return self._create_source_rdd(operator, [[]] * slice_count, step)

    def _create_source_rdd(
        self, operator: str, slices: list[list[bytes]], step: Step, batch_size: int | None = None
    ) -> RDD:
        lineage = self._session.call("createSourceRdd", self._context, operator, slices, step.serialize().handle)
        return (PipelinedRDD if step.has_stages else RDD)(self, lineage, batch_size=batch_size)

    def _create_file_rdd(self, operator: str, path: str, minPartitions: int | None) -> RDD:
        lineage = self._session.call("createFileRdd", self._context, operator, self._upload_files(path), minPartitions)
        return RDD(self, lineage, batch_size=1)

    def _upload_files(self, path: str) -> str:
        """Returns the path in the engine's file store."""
        path = os.fspath(path)
        self._session.files.upload_files(path)
        return self._session.files.to_store_path(path)
