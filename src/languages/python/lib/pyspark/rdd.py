from kindling.hashing import Partitioner, portable_hash

from pyspark.core.rdd import RDD, PipelinedRDD

__all__ = ["RDD", "Partitioner", "PipelinedRDD", "portable_hash"]
