"""PySpark keeps its main classes here, which shows when a program prints their types."""
