const points = sc
  .parallelize([
    [1, 1],
    [8, 8],
    [2, 1],
    [9, 8],
    [1, 2],
    [8, 9],
    [2, 2],
    [9, 9],
  ])
  .cache();
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

let centres = [
  [1, 1],
  [2, 1],
];
const nearest = (point) => {
  const distances = centres.map((c) => distance(c, point));
  return distances.indexOf(Math.min(...distances));
};

for (let round = 1; round <= 10; round++) {
  const means = await points
    .map((point) => [nearest(point), [...point, 1]])
    .reduceByKey((a, b) => a.map((sum, i) => sum + b[i]))
    .mapValues(([x, y, count]) => [x / count, y / count])
    .collectAsMap();

  const next = centres.map((c, i) => means.get(i) ?? c);
  if (next.every((c, i) => distance(c, centres[i]) === 0)) break;
  centres = next;
  console.log(
    `Round ${round}:`,
    centres.map((c) => c.map((x) => x.toFixed(1))).join(' and '),
  );
}
