import type { PlanNode } from '../../plan/nodes.ts';
import {
  createHashPartitioner,
  type PartitionedOptions,
  planDistinct,
  planIntersection,
  planSubtract,
  planSubtractByKey,
} from '../../planner/index.ts';
import { requireOptionalPartitionCount } from '../core/arguments.ts';
import { deriveRdd, type Lineage } from '../core/lineage.ts';
import type { RddDescription } from '../core/rdd-definition.ts';

export function distinct(parent: Lineage, numPartitions: number | undefined): Lineage {
  const operator = 'distinct';
  const count = requireOptionalPartitionCount(operator, numPartitions);
  return deriveRdd([parent], {
    operator,
    link: 'sameRecord',
    build: ([node], { callSite }) =>
      planDistinct(node, { callSite, partitioner: createHashPartitioner(count ?? node.partitions) }),
  });
}

export function intersection(left: Lineage, right: Lineage, numPartitions: number | undefined): Lineage {
  const operator = 'intersection';
  const count = requireOptionalPartitionCount(operator, numPartitions);
  return deriveRdd([left, right], {
    operator,
    link: 'sameRecord',
    recordMapping: 'match',
    build(nodes, { callSite }) {
      const partitions = count ?? Math.max(...nodes.map((node) => node.partitions));
      return planIntersection(nodes, { callSite, partitioner: createHashPartitioner(partitions) });
    },
  });
}

/** Without `numPartitions`, a subtraction uses the partitioner or the partition count of its left parent. */
function createSubtractedRdd(
  parents: Lineage[],
  { operator, link }: RddDescription,
  numPartitions: number | undefined,
  planSubtraction: (parents: PlanNode[], options: PartitionedOptions) => PlanNode,
): Lineage {
  const count = requireOptionalPartitionCount(operator, numPartitions);
  return deriveRdd(parents, {
    operator,
    link,
    recordMapping: 'match',
    build([left, right], { callSite }) {
      const inherited = count === undefined ? left.partitioner : undefined;
      const partitioner = inherited ?? createHashPartitioner(count ?? left.partitions);
      return planSubtraction([left, right], { callSite, partitioner });
    },
  });
}

export function subtractByKey(left: Lineage, right: Lineage, numPartitions: number | undefined): Lineage {
  return createSubtractedRdd(
    [left, right],
    { operator: 'subtractByKey', link: 'sameKey' },
    numPartitions,
    planSubtractByKey,
  );
}

export function subtract(left: Lineage, right: Lineage, numPartitions: number | undefined): Lineage {
  return createSubtractedRdd(
    [left, right],
    { operator: 'subtract', link: 'sameRecord' },
    numPartitions,
    planSubtract,
  );
}
