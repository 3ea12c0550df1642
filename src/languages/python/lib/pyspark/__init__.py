"""PySpark's RDD API, on Kindling's engine."""

from kindling import unsupported

from pyspark import broadcast as broadcast
from pyspark import context as context
from pyspark import rdd as rdd
from pyspark.accumulators import Accumulator, AccumulatorParam
from pyspark.broadcast import Broadcast
from pyspark.conf import SparkConf
from pyspark.core.context import SparkContext
from pyspark.core.rdd import RDD
from pyspark.files import SparkFiles
from pyspark.serializers import CPickleSerializer, MarshalSerializer
from pyspark.sql import HiveContext, Row, SQLContext
from pyspark.statcounter import StatCounter
from pyspark.storagelevel import StorageLevel
from pyspark.taskcontext import TaskContext

__all__ = [
    "RDD",
    "Accumulator",
    "AccumulatorParam",
    "Broadcast",
    "CPickleSerializer",
    "HiveContext",
    "MarshalSerializer",
    "Row",
    "SQLContext",
    "SparkConf",
    "SparkContext",
    "SparkFiles",
    "StatCounter",
    "StorageLevel",
    "TaskContext",
]
__version__ = SparkContext.version

unsupported.install_import_hook()
