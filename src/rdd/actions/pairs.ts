import { encodeValue } from '../../data/codec.ts';
import { createMapByValue, ValueMap } from '../../data/value-map.ts';
import { createPartitionFunction } from '../../plan/partitioner.ts';
import { builtin } from '../../plan/steps.ts';
import { Action, collectPlan, collectWithSteps } from '../core/action.ts';
import type { Lineage } from '../core/lineage.ts';
import { getDefaultPartitioner, planCombine, planSteps, type StepSpec } from '../../planner/index.ts';
import { resolveUserFunction, registerUserFunction } from '../core/user-functions.ts';
import { createDriverMerger } from './merge.ts';

export async function collectAsMap<K, V>(rdd: Lineage): Promise<Map<K, V>> {
  return createMapByValue(await collectWithSteps<[K, V]>(rdd, 'collectAsMap', [{ op: 'pairs' }]));
}

async function countOnes<K>(rdd: Lineage, name: string, toOnes: StepSpec): Promise<Map<K, number>> {
  const counts = await collectPlan<[K, number]>(rdd, name, (node, { callSite }) => {
    const ones = planSteps(node, [toOnes], { callSite, preservesPartitioning: toOnes.op === 'mapValues' });
    return planCombine(ones, {
      callSite,
      partitioner: getDefaultPartitioner([ones]),
      aggregator: { merge: builtin('add') },
    });
  });
  return createMapByValue(counts);
}

export function countByKey<K>(rdd: Lineage): Promise<Map<K, number>> {
  return countOnes(rdd, 'countByKey', { op: 'mapValues', fn: builtin('constant', 1) });
}

export function countByValue<T>(rdd: Lineage): Promise<Map<T, number>> {
  return countOnes(rdd, 'countByValue', { op: 'map', fn: builtin('pairWith', 1) });
}

export async function reduceByKeyLocally<K, V>(rdd: Lineage, f: unknown): Promise<Map<K, V>> {
  const name = 'reduceByKeyLocally';
  const fn = registerUserFunction(f, name);
  const merge = createDriverMerger<V>(fn);
  const totals = new ValueMap<K, V>();
  for (const [key, value] of await collectWithSteps<[K, V]>(rdd, name, [
    { op: 'combine', merge: fn, isMapSideCombine: true },
  ])) {
    totals.set(key, totals.has(key) ? merge(totals.get(key) as V, value) : value);
  }
  return createMapByValue([...totals]);
}

/** If the RDD has a partitioner, reads only the partition of `key`. */
export async function lookup<V>(rdd: Lineage, key: unknown): Promise<V[]> {
  const steps: StepSpec[] = [
    { op: 'pairs' },
    { op: 'filter', fn: builtin('hasKey', encodeValue(key)) },
    { op: 'values' },
  ];
  const action = new Action(rdd, 'lookup');
  return action.execute((node) => {
    const { partitioner, partitions } = node;
    const keyPartitions =
      partitioner && partitions > 0
        ? [createPartitionFunction(partitioner, (fn) => resolveUserFunction(fn).fn)(key)]
        : undefined;
    return action.collect<V>(planSteps(node, steps, action), keyPartitions);
  });
}
