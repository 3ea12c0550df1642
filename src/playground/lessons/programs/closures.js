const numbers = sc.parallelize([1, 2, 3, 4], 2);

const factor = 10;
console.log(await numbers.map((n) => n * factor).collect());

let total = 0;
await numbers.foreach((n) => (total += n));
console.log('Variable:', total);

const sum = sc.accumulator(0);
await numbers.foreach((n) => sum.add(n));
console.log('Accumulator:', sum.value);
