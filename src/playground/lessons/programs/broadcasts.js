const countries = sc.broadcast(
  new Map([
    ['fr', 'France'],
    ['jp', 'Japan'],
    ['pe', 'Peru'],
  ]),
);

const cities = sc.parallelize([
  ['Lima', 'pe'],
  ['Lyon', 'fr'],
  ['Kobe', 'jp'],
  ['Nice', 'fr'],
]);
const places = cities.map(
  ([city, code]) => `${city}, ${countries.value.get(code)}`,
);

for (const place of await places.collect()) console.log(place);
