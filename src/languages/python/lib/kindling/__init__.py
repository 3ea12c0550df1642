"""The runtime that connects PySpark programs to Kindling's engine. The public API is in `pyspark`."""
