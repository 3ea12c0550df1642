const pattern = /^(\S+) GET (\S+) (\d{3}) (\d+)ms$/;
const lines = sc.textFile('lessons/access.log', 2);
const requests = lines
  .flatMap((line) => {
    const match = pattern.exec(line);
    if (!match) return [];
    const [, , path, status, ms] = match;
    return [{ path, status: Number(status), ms: Number(ms) }];
  })
  .cache();

const broken = (await lines.count()) - (await requests.count());
console.log('Broken lines:', broken);

const failures = requests.filter(({ status }) => status >= 500);
console.log('Server errors:', await failures.count());

const slowest = await requests
  .map(({ path, ms }) => [path, [ms, 1]])
  .reduceByKey((a, b) => [a[0] + b[0], a[1] + b[1]])
  .mapValues(([ms, hits]) => Math.round(ms / hits))
  .top(3, ([, mean]) => mean);
for (const [path, mean] of slowest)
  console.log(`${path} takes ${mean} ms`);
