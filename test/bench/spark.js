import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Runs the named workloads in `spark-shell` on `local[2]`, on loopback only. Returns a summary for each name. */
export function runSpark(names, dataDirectory) {
  const settings = ['driver.host=127.0.0.1', 'driver.bindAddress=127.0.0.1', 'ui.enabled=false'];
  const script = fileURLToPath(new URL('workloads.scala', import.meta.url));
  const { error, stdout, stderr } = spawnSync(
    'spark-shell',
    [
      '--master',
      'local[2]',
      '--driver-memory',
      '6g',
      ...settings.flatMap((setting) => ['--conf', `spark.${setting}`]),
      '-i',
      script,
    ],
    {
      cwd: dataDirectory,
      env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1', DATA: dataDirectory, ONLY: names.join(',') },
      encoding: 'utf8',
      maxBuffer: Infinity,
    },
  );
  if (error)
    throw new Error(`Could not run spark-shell (${error.code}). Put it on the PATH, or omit --spark.`);
  const lines = [...stdout.matchAll(/RESULT (\w+) (\d+) (\d+) (\d+)/g)];
  if (lines.length < names.length) throw new Error(`spark-shell did not finish:\n${stdout}\n${stderr}`);
  return Object.fromEntries(
    lines.map(([, name, value, first, warm]) => [
      name,
      { first: Number(first), warm: Number(warm), values: [value] },
    ]),
  );
}
