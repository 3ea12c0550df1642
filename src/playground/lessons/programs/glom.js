const letters = sc.parallelize('abcdefg'.split(''), 3);

console.log(await letters.collect());
console.log(await letters.glom().collect());
