/**
 * Returns `root` and its ancestors, each once, parents before children. Iterative, since lineages can be very deep.
 */
export function sortTopologically<Node>(root: Node, getParents: (node: Node) => readonly Node[]): Node[] {
  const ordered: Node[] = [];
  const visited = new Set([root]);
  const stack = [{ node: root, parents: getParents(root), nextIndex: 0 }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    if (top.nextIndex === top.parents.length) {
      ordered.push(top.node);
      stack.pop();
      continue;
    }
    const parent = top.parents[top.nextIndex++];
    if (visited.has(parent)) continue;
    visited.add(parent);
    stack.push({ node: parent, parents: getParents(parent), nextIndex: 0 });
  }
  return ordered;
}
