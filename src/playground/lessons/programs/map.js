const numbers = sc.parallelize([1, 2, 3, 4, 5, 6], 2);
const squares = numbers.map((n) => n * n);

console.log(await squares.collect());
console.log(await numbers.collect());
