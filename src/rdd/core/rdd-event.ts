import type { EventBody, RecordMapping } from '../../plan/events.ts';
import type { PlanNode } from '../../plan/nodes.ts';
import { getDependencyKinds } from '../../planner/index.ts';

/** Returns the `rddCreate` event of the RDD whose last node is `node`. Without a `line`, it has the current stack. */
export function createRddEvent(
  node: PlanNode,
  recordMapping: RecordMapping | undefined,
  line: number | undefined,
): EventBody {
  const { id, operator, parents } = node.rdd!;
  const dependencies = getDependencyKinds(node);
  return {
    type: 'rddCreate',
    rddId: id,
    operator,
    parents: [...parents],
    dependencies,
    shuffled: parents.filter((_, i) => dependencies[i] === 'shuffle'),
    recordMapping,
    numPartitions: Number.isNaN(node.partitions) ? undefined : node.partitions,
    ...(line === undefined ? { stack: new Error().stack } : { line }),
  };
}
