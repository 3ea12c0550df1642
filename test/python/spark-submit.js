import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Runs a Python file under real Spark on two cores, in `workingDirectory`, and returns its output. */
export function runSparkSubmit(file, args, workingDirectory) {
  return execFileSync(
    process.env.SPARK_SUBMIT ?? 'spark-submit',
    [
      '--master',
      'local[2]',
      '--conf',
      'spark.ui.enabled=false',
      '--conf',
      'spark.log.level=OFF',
      fileURLToPath(file),
      ...args,
    ],
    {
      cwd: workingDirectory,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
      env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' },
    },
  );
}
