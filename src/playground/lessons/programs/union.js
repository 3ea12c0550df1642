const monday = sc.parallelize(['apple', 'pear', 'plum'], 2);
const tuesday = sc.parallelize(['plum', 'fig'], 1);
const both = monday.union(tuesday);

console.log(await both.collect());
console.log('Partitions:', await both.getNumPartitions());
