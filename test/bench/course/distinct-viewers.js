const top = await sc
  .textFile('ratings.csv')
  .filter((line) => !line.startsWith('userId'))
  .map((line) => line.split(','))
  .map(([user, film]) => [film, user])
  .distinct()
  .mapValues(() => 1)
  .reduceByKey((a, b) => a + b)
  .top(10, ([, count]) => count);
top.reduce((total, [, count]) => total + count, 0);
