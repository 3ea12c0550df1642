const votes = () =>
  sc
    .range(0, 3000, 1, 2)
    .map((n) => [['red', 'green', 'blue'][n % 3], 1]);

const grouped = votes()
  .groupByKey()
  .mapValues((ones) => ones.reduce((a, b) => a + b));
console.log(await grouped.collect());

const reduced = votes().reduceByKey((a, b) => a + b);
console.log(await reduced.collect());
