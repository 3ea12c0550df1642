const lines = sc.textFile('data/sample.txt', 2);
const aboutRiver = lines.filter((line) => line.includes('river'));

await sc.fs.remove('lessons/river');
await aboutRiver.saveAsTextFile('lessons/river');
for (const file of await sc.fs.list('lessons/river'))
  console.log(file.path);

const saved = sc.textFile('lessons/river');
console.log(await saved.count(), 'lines saved');
