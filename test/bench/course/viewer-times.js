function parseRating(line) {
  const [user, film, rating, time] = line.split(',');
  return { user: Number(user), film: Number(film), rating: Number(rating), time: Number(time) };
}
await sc
  .textFile('ratings.csv')
  .filter((line) => !line.startsWith('userId'))
  .map(parseRating)
  .map((rating) => [rating.user, rating.time])
  .groupByKey()
  .mapValues((times) => [...times].sort((a, b) => a - b))
  .map(([, times]) => times[Math.floor(times.length / 2)] % 1000)
  .sum();
