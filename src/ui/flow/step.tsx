import type { JSX } from 'preact';
import { formatCountWithNoun, formatCount, getSeriesColor } from '../activity/format.ts';
import { type CachedPartition, isWide, type Rdd } from '../activity/rdd-graph.ts';
import type { Scene } from './scene.ts';
import { getRecordKey } from './provenance.ts';
import { getSlotAnchor, getStepAnchor } from './edges.ts';

const MAX_BARS = 100;

interface StepProps {
  rdd: Rdd;
  scene: Scene;
}

/** One RDD: its operator, a box for each partition, and the actions that were called on it. */
export function Step({ rdd, scene }: StepProps): JSX.Element {
  const { id, operator, line, partitions, numPartitions } = rdd;
  const slots = scene.slots.get(rdd)!;
  const iteration = scene.iterations.get(rdd);
  const computedPartitions = [...partitions.values()];
  const recordCount = computedPartitions.reduce((sum, { count }) => sum + count, 0);
  const isPartial =
    computedPartitions.length < numPartitions ||
    computedPartitions.some(({ isCountLowerBound }) => isCountLowerBound);
  const maxComputeCount = computedPartitions.reduce(
    (max, { computeCount }) => Math.max(max, computeCount),
    0,
  );
  const recomputedCount = computedPartitions.filter(({ computeCount }) => computeCount > 1).length;
  // A parent with an earlier child, or on another page, may be far away, so it is labeled.
  const visibleRdds = [...scene.slots.keys()];
  const distantParents = scene.graph
    .findRdds([...new Set(rdd.parents)])
    .filter(
      (parent) =>
        visibleRdds.find(({ parents }) => parents.includes(parent.id)) !== rdd || !scene.slots.has(parent),
    );
  return (
    <div
      class="k-flow-step"
      data-anchor={getStepAnchor(id)}
      data-computed={computedPartitions.length > 0}
      data-wide={isWide(rdd) || undefined}
      data-selected={scene.selectedRdd === rdd || undefined}
    >
      <button type="button" class="k-flow-label" data-select={id}>
        <code>{operator}</code>{' '}
        {line !== undefined && (
          <span>
            line {line}
            {iteration && `, round ${iteration}`}
          </span>
        )}{' '}
        <span>
          {computedPartitions.length > 0
            ? `${formatCountWithNoun(recordCount, 'record')}${isPartial ? ' read' : ''}`
            : 'not computed'}
        </span>{' '}
        {distantParents.map((parent) => (
          <span key={parent.id}>
            from {parent.cached.size > 0 && 'cached '}
            {parent.operator}{' '}
          </span>
        ))}
        {maxComputeCount > 1 && (
          <span class="k-flow-recomputed">
            {recomputedCount < computedPartitions.length
              ? `${formatCount(recomputedCount)} of ${formatCount(computedPartitions.length)} redone`
              : `computed ${maxComputeCount}×`}
          </span>
        )}
      </button>
      <div class="k-flow-boxes">
        {slots.map((slot) =>
          slot === 'rest' ? (
            <OverflowBox key={slot} rdd={rdd} scene={scene} />
          ) : (
            <PartitionBox key={slot} rdd={rdd} scene={scene} partition={slot} />
          ),
        )}
        {slots.length === 0 && <span class="k-flow-more">No partitions</span>}
      </div>
      <Actions rdd={rdd} scene={scene} />
    </div>
  );
}

function PartitionBox({ rdd, scene, partition }: StepProps & { partition: number }): JSX.Element {
  const computed = rdd.partitions.get(partition);
  const cached = rdd.cached.get(partition);
  const { provenance, showsRecords } = scene;
  return (
    <div
      class="k-flow-box"
      role="group"
      aria-label={`Partition ${partition} of ${rdd.operator}`}
      data-anchor={getSlotAnchor(rdd.id, partition)}
      data-computed={computed !== undefined}
      data-cached={cached?.isStored || undefined}
      style={{ '--k-tint': computed ? getSeriesColor(partition) : 'var(--k-muted)' }}
    >
      <div class="k-flow-box-head">
        <b>P{partition}</b>
        {cached && <CacheMark cached={cached} />}
        {computed && (
          <span class="k-flow-count">{`${formatCount(computed.count)}${computed.isCountLowerBound ? ' read' : ''}`}</span>
        )}
      </div>
      {computed && showsRecords && (
        <div class="k-flow-records">
          {computed.preview.map(({ text }, index) => {
            const key = getRecordKey({ rddId: rdd.id, partition, index });
            const role =
              provenance?.keys.has(key) && (key === getRecordKey(provenance.record) ? 'selected' : 'related');
            return (
              <button
                key={index}
                type="button"
                class="k-flow-record"
                tabIndex={-1}
                data-anchor={key}
                data-select={key}
                data-provenance={role || undefined}
              >
                {text}
              </button>
            );
          })}
          {computed.count > computed.preview.length && (
            <span class="k-flow-more">+{formatCount(computed.count - computed.preview.length)}</span>
          )}
          {computed.count === 0 && <span class="k-flow-more">empty</span>}
        </div>
      )}
    </div>
  );
}

function CacheMark({
  cached: { isCheckpoint, isStored, onDisk, workerId },
}: {
  cached: CachedPartition;
}): JSX.Element {
  if (!isStored)
    return (
      <span class="k-flow-cached" data-gone title="Since freed, or lost with its worker">
        was cached
      </span>
    );
  const location = workerId === undefined ? 'In memory' : `In the memory of worker ${workerId}`;
  return (
    <span class="k-flow-cached" title={onDisk ? 'On disk' : location}>
      {isCheckpoint ? 'checkpoint' : onDisk ? 'cached on disk' : 'cached'}
    </span>
  );
}

/** Aggregates the hidden partitions, with a histogram of the record counts of all partitions. */
function OverflowBox({ rdd, scene }: StepProps): JSX.Element {
  const slots = scene.slots.get(rdd)!;
  const bars = new Array<number>(Math.min(rdd.numPartitions, MAX_BARS)).fill(0);
  let recordCount = 0;
  for (const [partition, { count }] of rdd.partitions) {
    const bar = Math.floor((partition * bars.length) / rdd.numPartitions);
    bars[bar] = Math.max(bars[bar], count);
    if (!slots.includes(partition)) recordCount += count;
  }
  const maxCount = Math.max(...bars, 1);
  const cached = [...rdd.cached].filter(
    ([partition, { isStored }]) => isStored && !slots.includes(partition),
  ).length;
  const isInProvenance = scene.provenance?.refs.some(
    ({ rddId, partition }) => rddId === rdd.id && !slots.includes(partition),
  );
  return (
    <div
      class="k-flow-box k-flow-rest"
      data-anchor={getSlotAnchor(rdd.id, 'rest')}
      data-computed={rdd.partitions.size > 0}
      data-provenance={isInProvenance ? 'related' : undefined}
    >
      <div class="k-flow-box-head">
        <b>
          {rdd.isPartitionCountUnknown
            ? 'Partitions not known until the files are read'
            : `${formatCount(rdd.numPartitions - slots.length + 1)} more`}
        </b>
        {cached > 0 && <span class="k-flow-cached">{formatCount(cached)} cached</span>}
        {rdd.partitions.size > 0 && <span class="k-flow-count">{formatCount(recordCount)}</span>}
      </div>
      {rdd.partitions.size > 0 && scene.showsRecords && (
        <svg
          viewBox={`0 0 ${bars.length} 1`}
          preserveAspectRatio="none"
          role="img"
          aria-label="Records in each partition"
        >
          <title>Records in each partition</title>
          <path d={bars.map((count, i) => `M${i} 1v${-count / maxCount}h.85V1z`).join('')} />
        </svg>
      )}
    </div>
  );
}

function Actions({ rdd, scene }: StepProps): JSX.Element | null {
  const results = scene.stages.get(rdd.id)?.filter(({ kind }) => kind === 'result') ?? [];
  if (results.length === 0) return null;
  return (
    <div class="k-flow-actions">
      {[...new Set(results.map(({ name }) => name))].map((action) => {
        const jobs = results.filter(({ name }) => name === action);
        const hasFailed = jobs.some(({ status }) => status === 'failed');
        return (
          <span key={action} class="k-flow-action" data-failed={hasFailed || undefined}>
            ↳ <code>{action}</code>{' '}
            {jobs.length > 1 ? formatCountWithNoun(jobs.length, 'job') : `job ${jobs[0].jobId}`}
            {hasFailed && ' failed'}
          </span>
        );
      })}
    </div>
  );
}
