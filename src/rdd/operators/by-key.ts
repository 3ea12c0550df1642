import { encodeValue } from '../../data/codec.ts';
import type { JoinType } from '../../plan/steps.ts';
import {
  type Aggregator,
  createHashPartitioner,
  planCogroup,
  planCombine,
  planGroup,
  planJoin,
  planPartitionBy,
  planSteps,
} from '../../planner/index.ts';
import { requirePartitionCount } from '../core/arguments.ts';
import { deriveRdd, type Lineage } from '../core/lineage.ts';
import { registerUserFunction } from '../core/user-functions.ts';
import { createPartitionerSelector, type Partitioning } from './partitioning.ts';

function createCombinedRdd(
  parent: Lineage,
  operator: string,
  aggregator: Aggregator,
  partitioning: Partitioning,
): Lineage {
  const selectPartitioner = createPartitionerSelector(operator, partitioning);
  return deriveRdd([parent], {
    operator,
    link: 'sameKey',
    build: ([node], { callSite }) =>
      planCombine(node, { callSite, aggregator, partitioner: selectPartitioner([node]) }),
  });
}

export function reduceByKey(parent: Lineage, f: unknown, partitioning: Partitioning): Lineage {
  const operator = 'reduceByKey';
  return createCombinedRdd(parent, operator, { merge: registerUserFunction(f, operator) }, partitioning);
}

export function aggregateByKey(
  parent: Lineage,
  operator: string,
  zero: unknown,
  seqOp: unknown,
  combOp: unknown,
  partitioning: Partitioning,
): Lineage {
  const [merge, mergeCombiners] = [seqOp, combOp].map((f) => registerUserFunction(f, operator));
  return createCombinedRdd(
    parent,
    operator,
    { zero: encodeValue(zero), merge, mergeCombiners },
    partitioning,
  );
}

export function combineByKey(
  parent: Lineage,
  functions: [unknown, unknown, unknown],
  partitioning: Partitioning,
): Lineage {
  const operator = 'combineByKey';
  const [create, merge, mergeCombiners] = functions.map((f) => registerUserFunction(f, operator));
  return createCombinedRdd(parent, operator, { create, merge, mergeCombiners }, partitioning);
}

export function groupByKey(parent: Lineage, partitioning: Partitioning): Lineage {
  const operator = 'groupByKey';
  const selectPartitioner = createPartitionerSelector(operator, partitioning);
  return deriveRdd([parent], {
    operator,
    link: 'sameKey',
    build: ([node], { callSite }) => planGroup(node, { callSite, partitioner: selectPartitioner([node]) }),
  });
}

export function groupBy(parent: Lineage, f: unknown, partitioning: Partitioning): Lineage {
  const operator = 'groupBy';
  const fn = registerUserFunction(f, operator);
  const selectPartitioner = createPartitionerSelector(operator, partitioning);
  return deriveRdd([parent], {
    operator,
    link: 'sameKey',
    build([node], { callSite }) {
      const selected = selectPartitioner([node]);
      // A range partitioner's bounds are the parent's keys, which may not be comparable with the results of `f`.
      const partitioner = selected.kind === 'range' ? createHashPartitioner(selected.partitions) : selected;
      return planGroup(planSteps(node, [{ op: 'keyBy', fn }], { callSite }), { callSite, partitioner });
    },
  });
}

export function partitionBy(parent: Lineage, numPartitions: number, partitionFunc: unknown): Lineage {
  const operator = 'partitionBy';
  const selectPartitioner = createPartitionerSelector(operator, {
    numPartitions: requirePartitionCount(operator, numPartitions),
    partitionFunc,
  });
  return deriveRdd([parent], {
    operator,
    link: 'sameKey',
    build: ([node], { callSite }) =>
      planPartitionBy(node, { callSite, partitioner: selectPartitioner([node]) }),
  });
}

export function cogroup(parents: Lineage[], operator: string, numPartitions?: number): Lineage {
  const selectPartitioner = createPartitionerSelector(operator, { numPartitions });
  return deriveRdd(parents, {
    operator,
    link: 'sameKey',
    build: (nodes, { callSite }) => planCogroup(nodes, { callSite, partitioner: selectPartitioner(nodes) }),
  });
}

export function join(
  parents: [left: Lineage, right: Lineage],
  operator: string,
  joinType: JoinType,
  numPartitions: number | undefined,
): Lineage {
  const selectPartitioner = createPartitionerSelector(operator, { numPartitions });
  return deriveRdd(parents, {
    operator,
    link: 'sameKey',
    recordMapping: 'match',
    build: (nodes, { callSite }) =>
      planJoin(nodes, { callSite, joinType, partitioner: selectPartitioner(nodes) }),
  });
}
