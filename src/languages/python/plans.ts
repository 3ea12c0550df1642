/**
 * Wraps the planner's operators in the Python steps that encode their inputs and decode their output. Python computes
 * partition indexes and key ids itself, so the engine sees only numbers and pickles.
 */
import { encodeRecords } from '../../data/codec.ts';
import type { PlanNode } from '../../plan/nodes.ts';
import { builtin, type JoinType } from '../../plan/steps.ts';
import {
  createHashPartitioner,
  planCartesian,
  planCoalesce,
  planCogroup,
  planGroup,
  planJoin,
  type PlanOptions,
  planPartitionBy,
  planSort,
  planSortWithinPartitions,
  planSource,
  planSteps,
  planUnion,
  planZip,
  type RangeBounds,
  type StepSpec,
} from '../../planner/index.ts';
import {
  deriveRdd,
  type Driver,
  Lineage,
  type RddDescription,
  registerUserFunction,
  requirePartitionCount,
  sampleRangeBounds,
} from '../../rdd/frontend.ts';

/** An RDD, and the step that encodes its records for the engine. */
export type EncodedInput = [lineage: Lineage, encode: StepSpec];

/** The RDD to create, and the step that decodes the engine's output into its records. */
export interface OutputSpec extends RddDescription {
  decode: StepSpec;
}

type PlanBuilder = (parents: PlanNode[], options: PlanOptions) => PlanNode;

const VALUES: StepSpec = { op: 'values' };

function createRdd(
  { decode, ...description }: OutputSpec,
  parents: Lineage[],
  buildPlan: PlanBuilder,
): Lineage {
  return deriveRdd(parents, {
    ...description,
    build: (nodes, { callSite }) => planSteps(buildPlan(nodes, { callSite }), [decode], { callSite }),
  });
}

function createRddFromInputs(output: OutputSpec, inputs: EncodedInput[], buildPlan: PlanBuilder): Lineage {
  return createRdd(
    output,
    inputs.map(([lineage]) => lineage),
    (nodes, options) =>
      buildPlan(
        nodes.map((node, i) => planSteps(node, [inputs[i][1]], options)),
        options,
      ),
  );
}

/** Takes `[partitionIndex, value]` pairs, and outputs the values of each partition. */
function planShuffleByIndex(node: PlanNode, partitionCount: number, { callSite }: PlanOptions): PlanNode {
  const partitioner = createHashPartitioner(requirePartitionCount(callSite.operator, partitionCount));
  return planSteps(planPartitionBy(node, { callSite, partitioner }), [VALUES], { callSite });
}

/** The inputs, whether each is partitioned already, the step that assigns key ids, and the partition count. */
type CoPartitioning = [
  inputs: EncodedInput[],
  isPartitioned: boolean[],
  assignKeyIds: StepSpec,
  partitionCount: number,
];

/** Calls `buildPlan` with co-partitioned `[keyId, value]` pairs. */
function createCoPartitionedRdd(
  output: OutputSpec,
  [inputs, isPartitioned, assignKeyIds, partitionCount]: CoPartitioning,
  buildPlan: PlanBuilder,
): Lineage {
  return createRddFromInputs(output, inputs, (nodes, options) => {
    const partitioned = nodes.map((node, i) =>
      isPartitioned[i]
        ? planSteps(node, [VALUES], options)
        : planShuffleByIndex(node, partitionCount, options),
    );
    return buildPlan(
      partitioned.map((node) => planSteps(node, [assignKeyIds], options)),
      options,
    );
  });
}

export function createRddFromBatches(
  driver: Driver,
  operator: string,
  slices: Uint8Array[][],
  decode: StepSpec,
): Lineage {
  const source = driver.putSlices(slices.map((batches) => encodeRecords(batches)));
  const partitions = slices.length;
  return new Lineage(driver, [], {
    operator,
    build: (_, { callSite }) =>
      planSteps(planSource(source, { callSite, partitions }), [decode], { callSite }),
  });
}

export const createNarrowRdd = (output: OutputSpec, parent: Lineage): Lineage =>
  createRdd(output, [parent], ([node]) => node);

/** Python calls these by name. Each creates one RDD. */
export const PLANS = {
  union: (output: OutputSpec, parents: Lineage[], isCoPartitioned: boolean): Lineage =>
    createRdd(output, parents, (nodes, options) => planUnion(nodes, { ...options, isCoPartitioned })),

  coalesce: (output: OutputSpec, parent: Lineage, maxPartitions: number): Lineage =>
    createRdd(output, [parent], ([node], options) => planCoalesce(node, { ...options, maxPartitions })),

  /** The engine pairs whole batches, here and in `cartesian`. */
  zip: (output: OutputSpec, inputs: EncodedInput[]): Lineage => createRddFromInputs(output, inputs, planZip),

  cartesian: (output: OutputSpec, inputs: EncodedInput[]): Lineage =>
    createRddFromInputs(output, inputs, planCartesian),

  shuffle: (output: OutputSpec, input: EncodedInput, partitionCount: number): Lineage =>
    createRddFromInputs(output, [input], ([node], options) =>
      planShuffleByIndex(node, partitionCount, options),
    ),

  cogroup: (output: OutputSpec, coPartitioning: CoPartitioning): Lineage =>
    createCoPartitionedRdd(output, coPartitioning, planCogroup),

  /** The left input is grouped first, so that the rows of a key are adjacent, as in PySpark. */
  join: (output: OutputSpec, coPartitioning: CoPartitioning, joinType: JoinType): Lineage =>
    createCoPartitionedRdd(output, coPartitioning, ([left, right], options) => {
      const ungroup: StepSpec = { op: 'flatMapValues', fn: builtin('identity') };
      return planJoin([planSteps(planGroup(left, options), [ungroup], options), right], {
        ...options,
        joinType,
      });
    }),

  /** Each key is `[partitionIndex, sortKey]`. */
  sortWithinPartitions: (
    output: OutputSpec,
    input: EncodedInput,
    partitionCount: number,
    ascending: boolean,
  ): Lineage =>
    createRddFromInputs(output, [input], ([node], { callSite }) => {
      const fn = registerUserFunction((key: number[]) => key[0], callSite.operator);
      const partitions = requirePartitionCount(callSite.operator, partitionCount);
      const partitioned = planPartitionBy(node, {
        callSite,
        partitioner: { kind: 'custom', fn, partitions },
      });
      return planSteps(
        planSortWithinPartitions(partitioned, { callSite, ordering: { ascending } }),
        [VALUES],
        { callSite },
      );
    }),

  /** As in PySpark, the result has `partitions` partitions even if there are fewer keys. `encodeKeys` omits the records. */
  sort: (
    { decode, ...description }: OutputSpec,
    [parent, encode]: EncodedInput,
    encodeKeys: StepSpec,
    partitions: number,
    ascending: boolean,
  ): Lineage => {
    const ordering = { ascending };
    return deriveRdd<RangeBounds>([parent], {
      ...description,
      resolveMetadata: ([node], { callSite, jobs }) =>
        sampleRangeBounds(planSteps(node, [encodeKeys], { callSite }), {
          callSite,
          ordering,
          partitions,
          jobs,
        }),
      build([node], { callSite, metadata }) {
        // An action serializes the functions of the provisional plan, so that must include `encodeKeys`.
        const pairs = planSteps(node, metadata ? [encode] : [encodeKeys, encode], { callSite });
        const sorted = planSort(pairs, { callSite, ordering, ranges: { ...metadata, partitions } });
        return planSteps(sorted, [VALUES, decode], { callSite });
      },
    });
  },
};
