import type { RecordSources } from '../../src/plan/events.ts';
import type { ProvenanceRule } from '../../src/plan/nodes.ts';
import { PREVIEW_RECORD_COUNT, type TracedPartition } from '../../src/plan/task.ts';
import { mergeSources } from './marked-records.ts';

/** The `count` records of a partition from index `start`. */
export const createSources = (
  { rddId, partition }: TracedPartition,
  start: number,
  count = 1,
): RecordSources => ({
  from: Array.from({ length: Math.min(count, PREVIEW_RECORD_COUNT) }, (_, i) => ({
    rddId,
    partition,
    index: start + i,
  })),
  hasMoreSources: count > PREVIEW_RECORD_COUNT,
});

/**
 * For an operator that reads `parents` in order. Returns a function that finds the sources of the output record at
 * `index`, from how many records the parents have produced. It must be called as each record is output.
 */
export function createPositionalFinder(
  rule: ProvenanceRule,
  parents: TracedPartition[],
): (index: number) => RecordSources {
  const consumedCounts = parents.map(() => 0);
  let sources: RecordSources = { from: [] };
  return (index) => {
    const newSources = parents.flatMap((parent, i) => {
      const { count } = parent;
      const start = rule === 'consumed' ? consumedCounts[i] : count - 1;
      consumedCounts[i] = count;
      if (rule === 'cartesian' && i > 0) return createSources(parent, index % count);
      return count > Math.max(start, 0) ? createSources(parent, start, count - start) : [];
    });
    // Of concatenated parents, only the last that has produced a record is being read.
    if (newSources.length > 0) sources = mergeSources(rule === 'latest' ? newSources.slice(-1) : newSources);
    return sources;
  };
}
