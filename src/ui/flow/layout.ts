/** Lays out the lineage graph from top to bottom, grouped by stage, with sibling branches in one row. */
import type { Rdd } from '../activity/rdd-graph.ts';

/** A linear sequence of RDDs, rendered as one column. */
export type RddChain = Rdd[];

/** The RDDs that stage `stageId` computed first. If `stageId` is undefined, the RDDs that are in no job. */
export interface StageGroup {
  stageId: number | undefined;
  rdds: Rdd[];
  rows: RddChain[][];
}

/** Returns rows of at most `maxColumns` columns. `rdds` must be in topological order. */
export function arrangeStages(rdds: Rdd[], maxColumns: number): StageGroup[][] {
  const groups = new Map<number | undefined, Rdd[]>();
  for (const rdd of rdds) groups.set(rdd.stageId, [...(groups.get(rdd.stageId) ?? []), rdd]);
  const stageGroups = [...groups]
    .sort(([a = Infinity], [b = Infinity]) => a - b)
    .map(([stageId, members]) => ({
      stageId,
      rdds: members,
      rows: groupIntoRows(
        splitIntoChains(members),
        (chain) => ({ members: chain, width: 1 }),
        rdds,
        maxColumns,
      ),
    }));
  return groupIntoRows(
    stageGroups,
    (group) => ({ members: group.rdds, width: countColumns(group) }),
    rdds,
    maxColumns,
  );
}

export const countColumns = (group: StageGroup): number => Math.max(...group.rows.map((row) => row.length));

function splitIntoChains(rdds: Rdd[]): RddChain[] {
  const chains: RddChain[] = [];
  for (const rdd of rdds) {
    const parentChains = chains.filter((chain) => chain.some(({ id }) => rdd.parents.includes(id)));
    const tail = parentChains.length === 1 ? parentChains[0].at(-1)! : undefined;
    const children = rdds.filter(({ parents }) => tail && parents.includes(tail.id));
    if (children.length === 1 && children[0] === rdd) parentChains[0].push(rdd);
    else chains.push([rdd]);
  }
  return chains;
}

/** Appends an item to the current row if it is a sibling of the row's items and depends on none of them. */
function groupIntoRows<Item>(
  items: Item[],
  describeItem: (item: Item) => { members: Rdd[]; width: number },
  all: Rdd[],
  maxColumns: number,
): Item[][] {
  const rows: { items: Item[]; members: Rdd[]; width: number }[] = [];
  for (const item of items) {
    const { members, width } = describeItem(item);
    const row = rows.at(-1);
    if (row && row.width + width <= maxColumns && areSiblings(row.members, members, all)) {
      row.items.push(item);
      row.members.push(...members);
      row.width += width;
    } else rows.push({ items: [item], members: [...members], width });
  }
  return rows.map((row) => row.items);
}

function areSiblings(earlier: Rdd[], later: Rdd[], all: Rdd[]): boolean {
  const hasParentIn = (sources: Rdd[], { parents }: Rdd): boolean =>
    sources.some(({ id }) => parents.includes(id));
  if (later.some((rdd) => hasParentIn(earlier, rdd))) return false;
  const shareChild = all.some((rdd) => hasParentIn(earlier, rdd) && hasParentIn(later, rdd));
  return shareChild || later[0].parents.some((id) => earlier[0].parents.includes(id));
}

/** Returns the 1-based iteration number of each RDD that was created in a loop. */
export function getIterationNumbers(rdds: Rdd[]): Map<Rdd, number> {
  const byCall = new Map<string, Rdd[]>();
  for (const rdd of rdds) {
    const call = `${rdd.line} ${rdd.operator}`;
    if (rdd.line !== undefined) byCall.set(call, [...(byCall.get(call) ?? []), rdd]);
  }
  // Two calls of an operator on one line do not imply a loop.
  const repeated = [...byCall.values()].filter((callRdds) => callRdds.length > 2);
  return new Map(repeated.flatMap((callRdds) => callRdds.map((rdd, i) => [rdd, i + 1] as const)));
}
