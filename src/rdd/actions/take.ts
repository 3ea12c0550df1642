/** The actions that return records to the driver. */
import { splitBlocks } from '../../data/block-format.ts';
import { decodeRecords } from '../../data/codec.ts';
import { Random } from '../../data/random.ts';
import { snapshotValue } from '../../data/snapshot.ts';
import { builtin } from '../../plan/steps.ts';
import { TimeSlicer } from '../../plan/time-slicer.ts';
import { Action, getPartitionIndexes, collectWithSteps } from '../core/action.ts';
import { createArgumentError, requireBoolean, requireInteger } from '../core/arguments.ts';
import { collectTop } from '../core/driver-ordering.ts';
import type { Lineage } from '../core/lineage.ts';
import { planPartitionSizes, planSteps, type StepSpec } from '../../planner/index.ts';
import { registerUserFunction } from '../core/user-functions.ts';
import { resolveSeed } from '../operators/sampling.ts';
import { registerKeyFunction } from '../operators/sorting.ts';
import { createEmptyRddError } from './aggregate.ts';

/** Each job of `take` scans at most `scannedCount * SCALE_UP_FACTOR` partitions. */
const SCALE_UP_FACTOR = 4;
const MAX_SAMPLE_SIZE = 10_000_000;

/** Scans one partition. As in Spark, each further job's partition count is extrapolated from the records taken. */
export async function take<T>(rdd: Lineage, name: string, n: number, steps: StepSpec[] = []): Promise<T[]> {
  requireInteger(name, 'n', n);
  const action = new Action(rdd, name);
  return action.execute(async (node) => {
    const partitions = getPartitionIndexes(node);
    let taken: T[] = [];
    for (let scannedCount = 0; taken.length < n && scannedCount < partitions.length;) {
      const count = n - taken.length;
      const scanCount =
        scannedCount === 0
          ? 1
          : Math.min(Math.ceil((1.5 * count * scannedCount) / taken.length), scannedCount * SCALE_UP_FACTOR);
      const limited = planSteps(node, [...steps, { op: 'take', count }], action);
      const records = await action.collect<T>(
        limited,
        partitions.slice(scannedCount, scannedCount + scanCount),
      );
      taken = taken.concat(records.slice(0, count));
      scannedCount += scanCount;
    }
    return taken;
  });
}

export async function first<T>(rdd: Lineage): Promise<T> {
  return getFirstOrThrow('first', await take<T>(rdd, 'first', 1));
}

export async function isEmpty(rdd: Lineage): Promise<boolean> {
  return (await take(rdd, 'isEmpty', 1, [{ op: 'map', fn: builtin('constant', null) }])).length === 0;
}

function getFirstOrThrow<T>(action: string, records: T[]): T {
  if (records.length === 0) throw createEmptyRddError(action);
  return records[0];
}

export async function takeOrdered<T>(
  rdd: Lineage,
  name: string,
  n: number,
  ascending: boolean,
  key: unknown,
): Promise<T[]> {
  const fn = key === undefined || key === null ? builtin('identity') : registerKeyFunction(key, name);
  if (requireInteger(name, 'n', n, 0) === 0) return take(rdd, name, 0);
  return collectTop(rdd, fn, { callSite: { operator: name }, ordering: { ascending }, count: n });
}

export async function findMinOrMax<T>(rdd: Lineage, name: 'min' | 'max', key: unknown): Promise<T> {
  return getFirstOrThrow(name, await takeOrdered<T>(rdd, name, 1, name === 'min', key));
}

/** Draws positions in the driver, in the order of the result. Without replacement it is a sparse Fisher–Yates shuffle. */
function drawPositions(total: number, n: number, withReplacement: boolean, random: Random): number[] {
  if (withReplacement) return Array.from({ length: total === 0 ? 0 : n }, () => random.nextInt(total));
  const swapped = new Map<number, number>();
  return Array.from({ length: Math.min(n, total) }, (_, i) => {
    const index = i + random.nextInt(total - i);
    const drawn = swapped.get(index) ?? index;
    swapped.set(index, swapped.get(i) ?? i);
    return drawn;
  });
}

export async function takeSample<T>(
  rdd: Lineage,
  withReplacement: boolean,
  n: number,
  seed?: number,
): Promise<T[]> {
  const name = 'takeSample';
  requireBoolean(name, 'withReplacement', withReplacement);
  if (requireInteger(name, 'n', n, 0) > MAX_SAMPLE_SIZE)
    throw createArgumentError(name, 'n', `at most ${MAX_SAMPLE_SIZE}`, n, 'Use sample.');
  const random = new Random(resolveSeed(name, seed));
  const action = new Action(rdd, name);
  return action.execute(async (node) => {
    const sizes = n === 0 ? [] : await action.collect<number>(planPartitionSizes(node, action));
    const drawn = drawPositions(
      sizes.reduce((a, b) => a + b, 0),
      n,
      withReplacement,
      random,
    );
    if (drawn.length === 0) return [];

    const sortedPositions = Float64Array.from(new Set(drawn)).sort();
    const positions: number[][] = sizes.map(() => []);
    let [partition, start] = [0, 0];
    for (const position of sortedPositions) {
      while (position >= start + sizes[partition]) start += sizes[partition++];
      positions[partition].push(position - start);
    }
    const records = await action.collect<T>(
      planSteps(node, [{ op: 'filter', fn: builtin('atPositions', positions) }], action),
    );
    const byPosition = new Map(records.map((record, i) => [sortedPositions[i], record]));
    return drawn.flatMap((position) =>
      byPosition.has(position) ? [snapshotValue(byPosition.get(position) as T)] : [],
    );
  });
}

/** One job for each partition, run when iteration reaches it. */
export function toLocalIterator<T>(rdd: Lineage): AsyncGenerator<T, void> {
  /** The records of the current block that have not been returned, last first. */
  let records: T[] = [];
  let pendingCallCount = 0;
  async function* generateRecords(): AsyncGenerator<T, void> {
    const action = new Action(rdd, 'toLocalIterator');
    const node = await action.execute((resolvedNode) => resolvedNode);
    const timeSlicer = new TimeSlicer();
    try {
      for (const partition of getPartitionIndexes(node)) {
        const [blocks] = await action.execute(() => action.runJob(node, [partition]));
        for (const block of blocks.flatMap(splitBlocks)) {
          records = decodeRecords<T>(block).reverse();
          while (records.length > 0) yield records.pop()!;
          if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop();
        }
      }
    } finally {
      records = [];
    }
  }
  const generator = generateRecords();
  const resume = generator.next.bind(generator);
  // Resuming a generator costs several promises, so a decoded record is returned directly.
  generator.next = () => {
    if (records.length > 0 && pendingCallCount === 0)
      return Promise.resolve({ done: false, value: records.pop()! });
    pendingCallCount++;
    return resume().finally(() => pendingCallCount--);
  };
  return generator;
}

export async function runJob<U>(
  rdd: Lineage,
  f: unknown,
  partitions: readonly number[] | undefined,
): Promise<U[]> {
  const fn = registerUserFunction(f, 'runJob');
  return collectWithSteps(rdd, 'runJob', [{ op: 'mapPartitions', fn, resultKind: 'record' }], partitions);
}
