"""Only the error that PySpark programs catch when a job fails."""
