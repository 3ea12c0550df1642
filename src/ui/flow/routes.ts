/** Selects the visible partitions, and computes the dependencies between them. */
import type { Rdd, RddGraph } from '../activity/rdd-graph.ts';

/** A partition index, or `'rest'` for the box that aggregates the hidden partitions. */
export type Slot = number | 'rest';

/** Returns at most `capacity + 1` slots, starting at `firstPartition` or the last index that fills them. */
export function getVisibleSlots(
  { numPartitions, isPartitionCountUnknown }: Rdd,
  capacity: number,
  firstPartition: number,
): Slot[] {
  if (isPartitionCountUnknown) return ['rest'];
  // Exceeding `capacity` by one avoids hiding only two partitions.
  const length = numPartitions <= capacity + 1 ? numPartitions : capacity - 1;
  const start = Math.min(firstPartition, numPartitions - length);
  const slots: Slot[] = Array.from({ length }, (_, i) => start + i);
  return length < numPartitions ? [...slots, 'rest'] : slots;
}

export const getSlot = (partition: number, slots: Slot[]): Slot =>
  slots.includes(partition) ? partition : 'rest';

/** Returns the (parent slot, child slot) pairs of the dependency of `child` on the parent at `parentIndex`. */
export function getSlotRoutes(
  child: Rdd,
  parentIndex: number,
  graph: RddGraph,
  slots: { from: Slot[]; to: Slot[] },
): [Slot, Slot][] {
  const hasUnknownPartitionCount = [child, ...graph.findRdds(child.parents)].some(
    ({ isPartitionCountUnknown }) => isPartitionCountUnknown,
  );
  if (hasUnknownPartitionCount || child.dependencies[parentIndex] === 'shuffle')
    return slots.from.flatMap((from) => slots.to.map((to): [Slot, Slot] => [from, to]));

  const partitionCounts = child.parents.map((id) => graph.byId.get(id)?.numPartitions ?? 0);
  const routes = new Map<string, [Slot, Slot]>();
  for (let partition = 0; partition < child.numPartitions; partition++) {
    const [start, end] = getParentPartitionRange(child, partition, partitionCounts, parentIndex);
    for (let source = Math.max(start, 0); source < Math.min(end, partitionCounts[parentIndex]); source++) {
      const route: [Slot, Slot] = [getSlot(source, slots.from), getSlot(partition, slots.to)];
      routes.set(route.join(), route);
    }
  }
  return [...routes.values()];
}

/** Returns the half-open range of parent partitions that `partition` reads. `partitionCounts` is per parent. */
function getParentPartitionRange(
  child: Rdd,
  partition: number,
  partitionCounts: number[],
  parentIndex: number,
): [number, number] {
  const dependency = child.dependencies[parentIndex];
  const parentCount = partitionCounts[parentIndex];
  if (dependency === 'cartesian') {
    const source = parentIndex === 0 ? Math.floor(partition / partitionCounts[1]) : partition % parentCount;
    return [source, source + 1];
  }
  // Equal counts mean one-to-one: a union that was planned before its files were listed may be co-partitioned.
  if (dependency === 'range' && parentCount !== child.numPartitions) {
    const offset = partitionCounts.slice(0, parentIndex).reduce((sum, count) => sum + count, 0);
    return [partition - offset, partition - offset + 1];
  }
  // Coalesced, of which one-to-one is the special case with equal counts.
  const getBound = (index: number): number => Math.floor((index * parentCount) / child.numPartitions);
  return [getBound(partition), getBound(partition + 1)];
}

/** Returns the shuffle targets of the parent partition `source`, or `undefined` if a record is in no preview. */
export function findShuffleTargets(parent: Rdd, source: number, child: Rdd): number[] | undefined {
  const sourcePartition = parent.partitions.get(source);
  if (
    !sourcePartition ||
    sourcePartition.count > sourcePartition.preview.length ||
    child.partitions.size < child.numPartitions
  )
    return undefined;
  const tracedIndexes = new Set<number>();
  const targets: number[] = [];
  for (const [target, { preview }] of child.partitions) {
    const sourceRefs = preview
      .flatMap(({ from }) => from)
      .filter((ref) => ref.rddId === parent.id && ref.partition === source);
    for (const { index } of sourceRefs) tracedIndexes.add(index);
    if (sourceRefs.length > 0) targets.push(target);
  }
  return tracedIndexes.size === sourcePartition.count ? targets : undefined;
}
