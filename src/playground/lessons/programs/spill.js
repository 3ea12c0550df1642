const size = 200_000;
const jumbled = sc
  .range(0, size, 1, 4)
  .map((n) => [(n * 7919) % size, `record ${n}`]);
const sorted = jumbled.sortByKey();

console.log(await sorted.count());
console.log(await sorted.keys().take(5));
