// The filter leaves the last two partitions empty.
const uneven = sc.range(0, 16, 1, 4).filter((n) => n < 8);

const glued = uneven.coalesce(2);
const dealt = uneven.repartition(2);

console.log('coalesce:', await glued.glom().collect());
console.log('repartition:', await dealt.glom().collect());
