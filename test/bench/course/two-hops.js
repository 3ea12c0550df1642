const edges = sc
  .textFile('edges.txt')
  .filter((line) => !line.startsWith('#'))
  .map((line) => line.split(/\s+/).map(Number))
  .cache();
const pathCount = await edges
  .map(([from, to]) => [to, from])
  .join(edges)
  .filter(([, [from, to]]) => from !== to)
  .count();
await edges.unpersist();
pathCount;
