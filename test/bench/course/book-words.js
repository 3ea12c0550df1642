const top = await sc
  .textFile('book.txt')
  .flatMap((line) => line.toLowerCase().split(/[^a-z']+/))
  .filter((word) => word.length > 0)
  .map((word) => [word, 1])
  .reduceByKey((a, b) => a + b)
  .top(10, ([, count]) => count);
top.reduce((total, [, count]) => total + count, 0);
