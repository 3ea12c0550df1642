const numbers = sc.parallelize([2, 0, 1, 3], 2);
const copies = numbers.flatMap((n) => Array(n).fill(n));

console.log(await copies.collect());
