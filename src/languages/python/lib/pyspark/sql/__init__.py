"""Only `SparkSession` is here. The rest of Spark SQL is not part of Kindling."""

from kindling import unsupported

from pyspark.sql.session import SparkSession

__all__ = ["DataFrame", "HiveContext", "Row", "SQLContext", "SparkSession", "Window"]

DataFrame, HiveContext, Row, SQLContext, Window = map(
    unsupported.create_placeholder, ("DataFrame", "HiveContext", "Row", "SQLContext", "Window")
)
__getattr__ = unsupported.create_placeholder
