const animals = sc.parallelize(['ant', 'wasp', 'bee', 'moth'], 2);
const byLength = animals.keyBy((name) => name.length);

console.log(await byLength.collect());
