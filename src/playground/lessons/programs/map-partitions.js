const numbers = sc.range(1, 10, 1, 3);

const sums = numbers.mapPartitions((records) => {
  let sum = 0;
  for (const n of records) sum += n;
  return [sum];
});
console.log(await sums.collect());

const labels = numbers.mapPartitionsWithIndex((index, records) => [
  `partition ${index} has ${[...records].join(' ')}`,
]);
for (const label of await labels.collect()) console.log(label);
