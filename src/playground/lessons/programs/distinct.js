const rolls = sc.parallelize([1, 2, 2, 3, 3, 4, 1, 4], 2);
const faces = rolls.distinct();

console.log(await faces.collect());
