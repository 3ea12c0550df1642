const names = sc.parallelize([
  [1, 'Ada'],
  [2, 'Bo'],
  [3, 'Cy'],
]);
const orders = sc.parallelize([
  [1, 'tea'],
  [2, 'jam'],
  [1, 'oats'],
  [4, 'figs'],
]);

const joined = names.join(orders);
for (const row of await joined.collect()) console.log(row);
