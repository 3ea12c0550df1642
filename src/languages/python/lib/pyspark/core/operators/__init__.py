"""The methods of an RDD, as mixins that `pyspark.rdd.RDD` inherits."""
