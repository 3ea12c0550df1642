import sys
from typing import Any, NoReturn

from kindling import unsupported

from pyspark.core.operators.actions import Actions
from pyspark.core.operators.numeric import Numeric
from pyspark.core.operators.shuffles import Shuffles


class RDD[T](Actions, Numeric, Shuffles):
    """A collection of records, split into partitions that workers compute in parallel."""

    def toDF(self, *_arguments: Any, **_options: Any) -> NoReturn:
        unsupported.refuse("toDF")

    @staticmethod
    def _get_rdd_class(is_pipelined: bool) -> type[RDD]:
        return PipelinedRDD if is_pipelined else RDD


class PipelinedRDD[T](RDD[T]):
    """An RDD whose last step PySpark runs in Python. Only its name differs."""


# A pickle file of version 1 refers to a method such as `RDD.union` by its mixin's module in `kindling.operators`.
for _name in ("actions", "core", "grouping", "narrow", "numeric", "shuffles"):
    sys.modules[f"kindling.operators.{_name}"] = sys.modules[f"pyspark.core.operators.{_name}"]
