import { getDependencyKinds } from '../../planner/index.ts';
import { Action } from '../core/action.ts';
import type { Lineage } from '../core/lineage.ts';

/** Branches are indented no further than this, so that a long lineage stays readable. */
const MAX_INDENT = 120;

export async function getNumPartitions(rdd: Lineage): Promise<number> {
  return new Action(rdd, 'getNumPartitions').execute(({ partitions }) => partitions);
}

/** The lineage in Spark's layout: the RDD first, and a new branch, with its partition count, at each shuffle. */
export async function toDebugString(rdd: Lineage): Promise<string> {
  await getNumPartitions(rdd);
  const lines: string[] = [];
  const visited = new Set<Lineage>();
  const stack = [{ lineage: rdd, prefix: `(${rdd.node.partitions}) `, indent: ' |  ' }];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const { lineage, prefix, indent } = entry;
    const annotations = [
      lineage.persistence.level,
      lineage.persistence.isCheckpointed && 'checkpointed',
      visited.has(lineage) && 'as above',
    ].filter(Boolean);
    lines.push(
      `${prefix}${describeRdd(lineage)}${annotations.length > 0 ? ` [${annotations.join(', ')}]` : ''}`,
    );
    if (visited.has(lineage)) continue;
    visited.add(lineage);
    const dependencies = getDependencyKinds(lineage.node);
    for (const [index, parent] of [...lineage.parents.entries()].reverse()) {
      const margin = indent.slice(0, -3).slice(0, MAX_INDENT);
      stack.push(
        dependencies[index] === 'shuffle'
          ? { lineage: parent, prefix: `${margin}+-(${parent.node.partitions}) `, indent: `${margin}   |  ` }
          : { lineage: parent, prefix: indent, indent },
      );
    }
  }
  return lines.join('\n');
}

export function describeRdd({ id, name, operator }: Lineage): string {
  return `${name === undefined ? '' : `${name} `}RDD[${id}] at ${operator}`;
}
