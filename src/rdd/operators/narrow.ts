import { ArgumentError } from '../../errors.ts';
import type { RecordMapping } from '../../plan/events.ts';
import type { PlanNode } from '../../plan/nodes.ts';
import { builtin } from '../../plan/steps.ts';
import {
  planCartesian,
  planCoalesce,
  planPartitionSizes,
  planShuffle,
  planSteps,
  planUnion,
  planZip,
  planZipPartitions,
  type StepSpec,
} from '../../planner/index.ts';
import { requireBoolean, requirePartitionCount } from '../core/arguments.ts';
import type { Driver } from '../core/driver.ts';
import { deriveRdd, Lineage } from '../core/lineage.ts';
import type { BuildContext, RddDescription } from '../core/rdd-definition.ts';
import { registerUserFunction } from '../core/user-functions.ts';

/** Creates an RDD that applies `steps` to each partition of `parent`. */
export function createNarrowRdd(
  parent: Lineage,
  description: RddDescription,
  steps: StepSpec[],
  preservesPartitioning = false,
): Lineage {
  requireBoolean(description.operator, 'preservesPartitioning', preservesPartitioning);
  return deriveRdd([parent], {
    ...description,
    build: ([node], { callSite }) => planSteps(node, steps, { callSite, preservesPartitioning }),
  });
}

const RECORD_MAPPING_BY_OP = {
  map: 'map',
  mapValues: 'map',
  keyBy: 'map',
  filter: 'filter',
  flatMap: 'flatMap',
  flatMapValues: 'flatMap',
} satisfies Record<string, RecordMapping>;

/** Creates an RDD that calls `f` on each record, in the step `op`. The operator has the step's name. */
export function createPerRecordRdd(
  parent: Lineage,
  op: keyof typeof RECORD_MAPPING_BY_OP,
  f: unknown,
  preservesPartitioning: boolean,
): Lineage {
  const description = { operator: op, recordMapping: RECORD_MAPPING_BY_OP[op] };
  return createNarrowRdd(
    parent,
    description,
    [{ op, fn: registerUserFunction(f, op) }],
    preservesPartitioning,
  );
}

export function projectPairs(parent: Lineage, op: 'keys' | 'values'): Lineage {
  return createNarrowRdd(parent, { operator: op, recordMapping: 'map' }, [{ op }]);
}

export function mapPartitions(
  parent: Lineage,
  f: unknown,
  withIndex: boolean,
  preservesPartitioning: boolean,
): Lineage {
  const operator = withIndex ? 'mapPartitionsWithIndex' : 'mapPartitions';
  const fn = registerUserFunction(f, operator);
  const step: StepSpec = { op: 'mapPartitions', fn, withIndex, resultKind: 'records' };
  return createNarrowRdd(parent, { operator, link: 'consumed' }, [step], preservesPartitioning);
}

export function glom(parent: Lineage): Lineage {
  return createNarrowRdd(parent, { operator: 'glom', link: 'consumed' }, [{ op: 'glom' }]);
}

export function union(driver: Driver, parents: Lineage[]): Lineage {
  return new Lineage(driver, parents, { operator: 'union', build: planUnion });
}

export function cartesian(left: Lineage, right: Lineage): Lineage {
  return deriveRdd([left, right], { operator: 'cartesian', link: 'cartesian', build: planCartesian });
}

/** It runs as `resolveMetadata`, because a partition count may be unknown until the first action. */
function assertEqualPartitionCounts(
  [left, right]: PlanNode[],
  { callSite }: BuildContext<undefined>,
): undefined {
  if (left.partitions === right.partitions) return;
  throw new ArgumentError(
    'BAD_ARGUMENT',
    `${callSite.operator} needs RDDs with the same number of partitions, but they have ${left.partitions} and ${right.partitions}. ` +
      'To pair records by position, use zipWithIndex and join.',
  );
}

export function zip(left: Lineage, right: Lineage): Lineage {
  return deriveRdd([left, right], {
    operator: 'zip',
    link: 'zipped',
    resolveMetadata: assertEqualPartitionCounts,
    build: planZip,
  });
}

export function zipPartitions(
  left: Lineage,
  right: Lineage,
  f: unknown,
  preservesPartitioning: boolean,
): Lineage {
  const operator = 'zipPartitions';
  const fn = registerUserFunction(f, operator);
  return deriveRdd([left, right], {
    operator,
    link: 'consumed',
    resolveMetadata: assertEqualPartitionCounts,
    build: (nodes, { callSite }) => planZipPartitions(nodes, { callSite, fn, preservesPartitioning }),
  });
}

export function zipWithIndex(parent: Lineage): Lineage {
  return deriveRdd<Float64Array>([parent], {
    operator: 'zipWithIndex',
    recordMapping: 'map',
    async resolveMetadata([node], { callSite, jobs }) {
      const starts = new Float64Array(node.partitions);
      const allButLast = [...starts.keys()].slice(0, -1);
      if (allButLast.length === 0) return starts;
      const sizes = await jobs.collect<number>(planPartitionSizes(node, { callSite }), allButLast);
      sizes.forEach((size, partition) => (starts[partition + 1] = starts[partition] + size));
      return starts;
    },
    build: ([node], { callSite, metadata: starts }) =>
      planSteps(node, [{ op: 'map', fn: builtin('number', { starts, stride: 1 }) }], { callSite }),
  });
}

export function zipWithUniqueId(parent: Lineage): Lineage {
  return deriveRdd([parent], {
    operator: 'zipWithUniqueId',
    recordMapping: 'map',
    build: ([node], { callSite }) =>
      planSteps(node, [{ op: 'map', fn: builtin('number', { stride: node.partitions }) }], { callSite }),
  });
}

export function coalesce(
  parent: Lineage,
  operator: string,
  numPartitions: number,
  shuffle: boolean,
): Lineage {
  const partitions = requirePartitionCount(operator, numPartitions);
  if (requireBoolean(operator, 'shuffle', shuffle)) {
    return deriveRdd([parent], {
      operator,
      build: ([node], { callSite }) => planShuffle(node, { callSite, partitions }),
    });
  }
  return deriveRdd([parent], {
    operator,
    build: ([node], { callSite }) => planCoalesce(node, { callSite, maxPartitions: partitions }),
  });
}
