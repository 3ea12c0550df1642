const numbers = sc.range(1, 13, 1, 2);
const multiples = numbers.filter((n) => n % 3 === 0);

console.log(await multiples.collect());
