// Records the output of real PySpark, in recorded/: SPARK_SUBMIT=/path/to/spark-submit node test/python/record.js
// Names after that, such as `pairs`, record only those programs.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runSparkSubmit } from './spark-submit.js';

const workingDirectory = mkdtempSync(join(tmpdir(), 'kindling-pyspark-'));
try {
  runSparkSubmit(new URL('record.py', import.meta.url), process.argv.slice(2), workingDirectory);
} finally {
  rmSync(workingDirectory, { recursive: true });
}
