const totals = sc
  .range(1, 13, 1, 3)
  .filter((n) => n !== 7) // narrow
  .map((n) => [n % 3, n]) // narrow
  .reduceByKey((a, b) => a + b) // wide
  .mapValues((sum) => `sum ${sum}`); // narrow

console.log(await totals.collect());
console.log(await totals.count());
