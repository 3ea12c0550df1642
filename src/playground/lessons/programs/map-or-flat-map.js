const lines = sc.parallelize(
  ['rain falls', 'rivers rise', 'the wheel turns'],
  2,
);
const split = (line) => line.split(' ');

const lists = lines.map(split);
const words = lines.flatMap(split);

console.log('map:', await lists.collect());
console.log('flatMap:', await words.collect());
