const numbers = sc.parallelize([5, 3, 8, 3, 1, 4], 3);

console.log('collect', await numbers.collect());
console.log('count', await numbers.count());
console.log('first', await numbers.first());
console.log('take', await numbers.take(2));
console.log('top', await numbers.top(2));
console.log('reduce', await numbers.reduce((a, b) => a + b));
console.log('mean', await numbers.mean());

const tally = await numbers.countByValue();
console.log('threes', tally.get(3));
