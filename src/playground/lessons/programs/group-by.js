const fruit = sc.parallelize([
  'apple',
  'banana',
  'avocado',
  'blueberry',
]);
const byLetter = fruit.groupBy((name) => name[0]);
console.log(await byLetter.collect());

const sales = sc.parallelize([
  ['tea', 2],
  ['jam', 1],
  ['tea', 5],
  ['jam', 4],
]);
const byItem = sales.groupByKey();
console.log(await byItem.collect());
