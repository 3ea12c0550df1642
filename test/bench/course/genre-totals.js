const ratings = sc
  .textFile('ratings.csv')
  .filter((line) => !line.startsWith('userId'))
  .map((line) => {
    const fields = line.split(',');
    return [fields[1], parseFloat(fields[2])];
  });
const genres = sc
  .textFile('films.csv')
  .map((line) => line.split(','))
  .filter((fields) => fields[0] !== 'filmId')
  .map((fields) => [fields[0], fields[2]]);
await ratings
  .join(genres)
  .map(([, [rating, genre]]) => [genre, rating])
  .reduceByKey((a, b) => a + b)
  .values()
  .max();
