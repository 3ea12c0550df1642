import type { JSX } from 'preact';
import type { MemoryUsage } from '../activity/cluster.ts';
import type { JobLog } from '../activity/job-log.ts';
import { formatCountWithNoun, formatBytes, formatCount } from '../activity/format.ts';
import { getStoredPartitions, type Rdd, type RddGraph } from '../activity/rdd-graph.ts';

const MAX_CACHES = 20;

export function Totals({ jobs }: { jobs: JobLog }): JSX.Element {
  const { totals } = jobs;
  const formattedTotals = {
    Jobs: formatCount(totals.jobs),
    Tasks: formatCount(totals.tasks),
    'Records shuffled': formatCount(totals.metrics.shuffleWriteRecords),
    'Bytes shuffled': formatBytes(totals.metrics.shuffleWriteBytes),
    Spilled: formatBytes(totals.metrics.spilledBytes),
  };
  return (
    <dl class="k-jobs-totals">
      {Object.entries(formattedTotals).map(([name, text]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The memory budget, and the RDDs that are cached. */
export function Storage({ rdds, memory }: { rdds: RddGraph; memory?: MemoryUsage }): JSX.Element | null {
  if (!memory) return null;
  const { memoryBytes, diskBytes, budgetBytes } = memory;
  const caches = [...rdds.byId.values()].filter(({ cached }) => cached.size > 0);
  return (
    <div class="k-jobs-storage">
      <p class="k-jobs-heading">Storage</p>
      <div class="k-jobs-bar" aria-hidden="true">
        <span style={{ width: `${Math.min(memoryBytes / budgetBytes, 1) * 100}%` }} />
      </div>
      <p class="k-jobs-note">
        Shuffles and caches hold {formatBytes(memoryBytes)} of the {formatBytes(budgetBytes)} memory budget,
        and {formatBytes(diskBytes)} on disk.
      </p>
      {caches.length > 0 && (
        <table class="k-jobs-table">
          <thead>
            <tr>
              <th>Cached RDD</th>
              <th>Partitions held</th>
              <th>In memory</th>
              <th>On disk</th>
            </tr>
          </thead>
          <tbody>
            {caches.slice(-MAX_CACHES).map((rdd) => (
              <CacheRow key={rdd.id} rdd={rdd} />
            ))}
          </tbody>
        </table>
      )}
      {caches.length > MAX_CACHES && (
        <p class="k-jobs-note">
          Not listed: {formatCountWithNoun(caches.length - MAX_CACHES, 'earlier cache')}.
        </p>
      )}
    </div>
  );
}

function CacheRow({ rdd }: { rdd: Rdd }): JSX.Element {
  const partitions = getStoredPartitions(rdd);
  const storedBytes = { memory: 0, disk: 0 };
  for (const { bytes, onDisk } of partitions) storedBytes[onDisk ? 'disk' : 'memory'] += bytes;
  return (
    <tr>
      <td>
        <code>{rdd.operator}</code>, {rdd.line === undefined ? `RDD ${rdd.id}` : `line ${rdd.line}`}
      </td>
      <td>
        {partitions.length} of {rdd.numPartitions}
      </td>
      <td>{formatBytes(storedBytes.memory)}</td>
      <td>{formatBytes(storedBytes.disk)}</td>
    </tr>
  );
}
