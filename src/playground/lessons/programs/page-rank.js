const links = sc
  .parallelize([
    ['a', ['b', 'c']],
    ['b', ['c', 'd']],
    ['c', ['a']],
    ['d', ['c']],
  ])
  .partitionBy(sc.defaultParallelism)
  .cache();
let ranks = links.mapValues(() => 1);

for (let round = 0; round < 10; round++) {
  ranks = links
    .join(ranks)
    .flatMap(([, [targets, rank]]) =>
      targets.map((page) => [page, rank / targets.length]),
    )
    .reduceByKey((a, b) => a + b)
    .mapValues((shares) => 0.15 + 0.85 * shares);
}

const best = await ranks.top(4, ([, rank]) => rank);
for (const [page, rank] of best) console.log(page, rank.toFixed(3));
