const calls = sc.accumulator(0);
const squares = sc
  .range(1, 7, 1, 2)
  .map((n) => {
    calls.add(1);
    return n * n;
  })
  .cache();

const even = squares.filter((n) => n % 2 === 0);
const odd = squares.filter((n) => n % 2 === 1);
console.log(await even.collect());
console.log(await odd.collect());
console.log('Calls:', calls.value);
