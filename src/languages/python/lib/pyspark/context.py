from pyspark.conf import SparkConf
from pyspark.core.context import SparkContext

__all__ = ["SparkConf", "SparkContext"]
