const add = (a, b) => a + b;
const subtract = (a, b) => a - b;

for (const partitions of [1, 2, 4]) {
  const numbers = sc.parallelize([1, 2, 3, 4], partitions);
  console.log({
    partitions,
    fold0: await numbers.fold(0, add),
    fold10: await numbers.fold(10, add),
    subtract: await numbers.reduce(subtract),
  });
}
