import { HOLE, type ObjectGraph } from './serialized-function.ts';

/**
 * The nodes that `roots` reach, breadth first, `roots` included. Nodes that are nonzero in `isVisited` are not entered,
 * and the others are set to 1 there.
 */
export function findReachableNodes(graph: ObjectGraph, roots: number[], isVisited: Uint8Array): number[] {
  const { slots, links, linkStarts } = graph;
  const reached: number[] = [];
  const visit = (node: number): void => {
    if (node === HOLE || isVisited[node]) return;
    isVisited[node] = 1;
    reached.push(node);
  };
  roots.forEach(visit);
  for (const node of reached)
    for (let link = linkStarts[node]; link < linkStarts[node + 1]; link++)
      visit(slots[links[link]] as number);
  return reached;
}

/** The nodes of the factory and the variables of a `closure()`. */
export function getClosureParts({ slots, starts }: ObjectGraph, node: number): [number, number] {
  return [slots[starts[node]] as number, slots[starts[node] + 1] as number];
}
