import { decodeValue, encodeValue } from '../../data/codec.ts';
import { ArgumentError } from '../../errors.ts';
import { builtin, type UserFn } from '../../plan/steps.ts';
import { Action, appendSteps, collectWithSteps } from '../core/action.ts';
import { requireInteger } from '../core/arguments.ts';
import type { Lineage } from '../core/lineage.ts';
import { createHashPartitioner, planCombine, planSteps, type StepSpec } from '../../planner/index.ts';
import { registerUserFunction } from '../core/user-functions.ts';
import { createDriverMerger } from './merge.ts';

type Fold = Extract<StepSpec, { op: 'fold' }>;

export function createEmptyRddError(action: string): ArgumentError {
  return new ArgumentError(
    'EMPTY_RDD',
    `${action} needs at least one record, but the RDD is empty. Check with isEmpty() first.`,
  );
}

export async function count(rdd: Lineage): Promise<number> {
  return (await collectWithSteps<number>(rdd, 'count', [{ op: 'count' }])).reduce((a, b) => a + b, 0);
}

export async function reduce<T>(rdd: Lineage, f: unknown): Promise<T> {
  const fn = registerUserFunction(f, 'reduce');
  return reducePartials('reduce', fn, await collectWithSteps<T>(rdd, 'reduce', [{ op: 'fold', fn }]));
}

function reducePartials<T>(action: string, fn: UserFn, partials: T[]): T {
  if (partials.length === 0) throw createEmptyRddError(action);
  return partials.reduce(createDriverMerger<T>(fn));
}

export async function aggregate<U>(
  rdd: Lineage,
  action: string,
  zeroValue: U,
  seqOp: unknown,
  combOp: unknown,
): Promise<U> {
  const [zero, fn, merge] = [
    encodeValue(zeroValue),
    registerUserFunction(seqOp, action),
    registerUserFunction(combOp, action),
  ];
  const partials = await collectWithSteps<U>(rdd, action, [{ op: 'fold', fn, zero }]);
  return partials.reduce(createDriverMerger<U>(merge), decodeValue<U>(zero));
}

/** Spark's tree aggregation: shuffles to `1 / scale` as many partitions while that reduces the driver's merge work. */
function collectTree<U>(
  rdd: Lineage,
  name: string,
  partitionFold: Fold,
  merge: Fold,
  depth: number,
): Promise<U[]> {
  requireInteger(name, 'depth', depth, 1);
  const action = new Action(rdd, name, appendSteps([partitionFold, merge]));
  const { callSite } = action;
  const aggregator = { merge: merge.fn, zero: merge.zero };
  return action.execute((input) => {
    let node = planSteps(input, [partitionFold], { callSite });
    const scale = Math.max(Math.ceil(node.partitions ** (1 / depth)), 2);
    while (node.partitions > scale + Math.ceil(node.partitions / scale)) {
      const partitions = Math.floor(node.partitions / scale);
      const keyed = planSteps(node, [{ op: 'map', fn: builtin('keyByPartition', partitions) }], { callSite });
      const merged = planCombine(keyed, {
        callSite,
        partitioner: createHashPartitioner(partitions),
        aggregator,
      });
      node = planSteps(merged, [{ op: 'values' }], { callSite });
    }
    return action.collect<U>(planSteps(node, [merge], { callSite }));
  });
}

export async function treeReduce<T>(rdd: Lineage, f: unknown, depth: number): Promise<T> {
  const fn = registerUserFunction(f, 'treeReduce');
  const fold: Fold = { op: 'fold', fn };
  return reducePartials('treeReduce', fn, await collectTree<T>(rdd, 'treeReduce', fold, fold, depth));
}

export async function treeAggregate<U>(
  rdd: Lineage,
  zeroValue: U,
  seqOp: unknown,
  combOp: unknown,
  depth: number,
): Promise<U> {
  const name = 'treeAggregate';
  const [zero, fn, merge] = [
    encodeValue(zeroValue),
    registerUserFunction(seqOp, name),
    registerUserFunction(combOp, name),
  ];
  const partials = await collectTree<U>(
    rdd,
    name,
    { op: 'fold', fn, zero },
    { op: 'fold', fn: merge, zero },
    depth,
  );
  return partials.reduce(createDriverMerger<U>(merge), decodeValue<U>(zero));
}

export async function foreach(rdd: Lineage, f: unknown): Promise<void> {
  await collectWithSteps(rdd, 'foreach', [{ op: 'foreach', fn: registerUserFunction(f, 'foreach') }]);
}

export async function foreachPartition(rdd: Lineage, f: unknown): Promise<void> {
  const name = 'foreachPartition';
  await collectWithSteps(rdd, name, [
    { op: 'mapPartitions', fn: registerUserFunction(f, name), resultKind: 'nothing' },
  ]);
}
