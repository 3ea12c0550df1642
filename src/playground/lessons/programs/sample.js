const numbers = sc.range(0, 100, 1, 2);

const first = await numbers.sample(false, 0.1, 7).collect();
const again = await numbers.sample(false, 0.1, 7).collect();
console.log(first);
console.log('Same again:', first.join() === again.join());

const five = await numbers.takeSample(false, 5, 7);
console.log('takeSample gave', five.length);
