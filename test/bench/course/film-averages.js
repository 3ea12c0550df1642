const lines = sc.textFile('ratings.csv');
const header = await lines.first();
const averages = lines
  .filter((line) => line !== header)
  .map((line) => line.split(','))
  .map((fields) => [Number(fields[1]), [Number(fields[2]), 1]])
  .reduceByKey(([sum1, count1], [sum2, count2]) => [sum1 + sum2, count1 + count2])
  .mapValues(([sum, count]) => sum / count);
const titles = sc
  .textFile('films.csv')
  .filter((line) => !line.startsWith('filmId'))
  .map((line) => {
    const [id, title] = line.split(',');
    return [Number(id), title];
  });
const rows = await averages.join(titles).collect();
rows.reduce((total, [, [average, title]]) => total + Math.floor(average * 100) + title.length, 0);
