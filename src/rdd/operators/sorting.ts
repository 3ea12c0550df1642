import { ArgumentError } from '../../errors.ts';
import { findPattern } from '../../optimizer/analysis/analyze-function.ts';
import type { PlanNode } from '../../plan/nodes.ts';
import type { UserFn } from '../../plan/steps.ts';
import {
  planPartitionBy,
  type PlanOptions,
  planSort,
  planSortWithinPartitions,
  planSteps,
  type RangeBounds,
  type StepSpec,
} from '../../planner/index.ts';
import { requireBoolean, requireOptionalPartitionCount } from '../core/arguments.ts';
import { sampleRangeBounds } from '../core/driver-ordering.ts';
import { deriveRdd, type Lineage } from '../core/lineage.ts';
import { registerUserFunction } from '../core/user-functions.ts';
import { createPartitionerSelector, type Partitioning } from './partitioning.ts';

/** The steps that convert records to `[sortKey, value]` pairs and back. Without them, the records are those pairs. */
type SortKeySteps = { toPairs: StepSpec; toRecords: StepSpec } | undefined;

const planOptionalStep = (
  node: PlanNode,
  step: StepSpec | undefined,
  options: PlanOptions & { preservesPartitioning?: boolean },
): PlanNode => (step ? planSteps(node, [step], options) : node);

function createSortedRdd(
  parent: Lineage,
  operator: string,
  keySteps: SortKeySteps,
  ascending: boolean,
  numPartitions?: number,
): Lineage {
  const ordering = { ascending: requireBoolean(operator, 'ascending', ascending) };
  const count = requireOptionalPartitionCount(operator, numPartitions);
  const getPartitionCount = (node: PlanNode): number => count ?? Math.max(node.partitions, 1);
  return deriveRdd<RangeBounds>([parent], {
    operator,
    resolveMetadata([node], { callSite, jobs }) {
      const pairs = planOptionalStep(node, keySteps?.toPairs, { callSite });
      return sampleRangeBounds(pairs, { callSite, ordering, partitions: getPartitionCount(node), jobs });
    },
    build([node], { callSite, metadata: ranges = { partitions: getPartitionCount(node) } }) {
      const pairs = planOptionalStep(node, keySteps?.toPairs, { callSite });
      return planOptionalStep(planSort(pairs, { callSite, ordering, ranges }), keySteps?.toRecords, {
        callSite,
      });
    },
  });
}

function createKeyFuncSteps(operator: string, keyfunc: unknown): SortKeySteps {
  if (keyfunc === undefined || keyfunc === null) return undefined;
  return {
    toPairs: { op: 'keyByKey', fn: registerUserFunction(keyfunc, operator) },
    toRecords: { op: 'values' },
  };
}

export function sortBy(parent: Lineage, f: unknown, ascending: boolean, numPartitions?: number): Lineage {
  const fn = registerKeyFunction(f, 'sortBy');
  const sortKeyPattern = findPattern(f as Function);
  const keySteps: SortKeySteps = {
    toPairs: { op: 'keyBy', fn, sortKeyPattern },
    toRecords: { op: 'values', sortKeyPattern },
  };
  return createSortedRdd(parent, 'sortBy', keySteps, ascending, numPartitions);
}

export function sortByKey(
  parent: Lineage,
  ascending: boolean,
  numPartitions: number | undefined,
  keyfunc: unknown,
): Lineage {
  return createSortedRdd(
    parent,
    'sortByKey',
    createKeyFuncSteps('sortByKey', keyfunc),
    ascending,
    numPartitions,
  );
}

export function repartitionAndSort(
  parent: Lineage,
  partitioning: Partitioning,
  ascending: boolean,
  keyfunc: unknown,
): Lineage {
  const operator = 'repartitionAndSortWithinPartitions';
  const selectPartitioner = createPartitionerSelector(operator, partitioning);
  const ordering = { ascending: requireBoolean(operator, 'ascending', ascending) };
  const keySteps = createKeyFuncSteps(operator, keyfunc);
  return deriveRdd([parent], {
    operator,
    link: 'sameKey',
    build([node], { callSite }) {
      const options = { callSite, preservesPartitioning: true };
      const partitioned = planPartitionBy(node, { callSite, partitioner: selectPartitioner([node]) });
      const pairs = planOptionalStep(partitioned, keySteps?.toPairs, options);
      return planOptionalStep(
        planSortWithinPartitions(pairs, { callSite, ordering }),
        keySteps?.toRecords,
        options,
      );
    },
  });
}

/** Rejects a JavaScript comparator, which as a key function would return `NaN` and silently sort nothing. */
export function registerKeyFunction(f: unknown, operator: string): UserFn {
  const fn = registerUserFunction(f, operator);
  const { length, name } = f as (a: unknown, b: unknown) => unknown;
  if (length < 2 || name === 'parseInt') return fn;
  throw new ArgumentError(
    'BAD_ARGUMENT',
    `${operator} needs a function from one record to its key, such as (x) => x.age, but got a function of ${length} ` +
      'parameters. It takes no comparator.',
  );
}
