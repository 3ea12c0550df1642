const numbers = sc.parallelize([1, 2, 3, 4], 2);
const doubles = numbers.map((n) => {
  console.log('doubling', n);
  return n * 2;
});
numbers.map((n) => {
  console.log('halving', n);
  return n / 2;
});
console.log('Nothing has run yet.');

console.log(await doubles.collect());
