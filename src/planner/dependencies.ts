import type { DependencyKind, PlanNode } from '../plan/nodes.ts';

/** Returns how the RDD whose last node is `rddNode` depends on each of `rddNode.rdd.parents`. */
export function getDependencyKinds(rddNode: PlanNode): DependencyKind[] {
  const kindByParentId = new Map<number, DependencyKind>();
  const visitNode = ({ body, parents }: PlanNode, downstreamKind: DependencyKind): void => {
    let kind = downstreamKind;
    if (body.kind === 'shuffle') kind = 'shuffle';
    else if (body.kind === 'gather' && kind === 'oneToOne') kind = body.dependency;
    for (const parent of parents) {
      if (parent.rdd) kindByParentId.set(parent.rdd.id, kind);
      else visitNode(parent, kind);
    }
  };
  visitNode(rddNode, 'oneToOne');
  // Only a union omits a parent from its plan, if that parent has no partitions.
  return rddNode.rdd!.parents.map((id) => kindByParentId.get(id) ?? 'range');
}
