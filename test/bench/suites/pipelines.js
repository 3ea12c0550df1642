// Everyday pipelines over text, string keys, tuple keys and objects, each beside a plain loop.
// `engine` is run from its source text by `runProgram`, so it uses nothing from this module.
import { add, readLines, topTenSum } from './workloads-plain.js';

export function append(groups, key, value) {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

const PIPELINES = {
  bigrams: {
    files: ['words.txt'],
    engine: (sc) =>
      sc
        .textFile('words.txt', 4)
        .filter((line) => line.length % 4 === 0)
        .map((line) => line.split(' '))
        .flatMap((words) => words.slice(1).map((word, i) => [[words[i], word], 1]))
        .reduceByKey((a, b) => a + b)
        .filter(([, count]) => count > 1)
        .count(),
    plain: async (files) => {
      const counts = new Map();
      for (const line of await readLines(files['words.txt'])) {
        if (line.length % 4 !== 0) continue;
        const words = line.split(' ');
        for (let i = 1; i < words.length; i++) add(counts, `${words[i - 1]} ${words[i]}`, 1);
      }
      let repeated = 0;
      for (const count of counts.values()) if (count > 1) repeated++;
      return repeated;
    },
  },

  tokens: {
    files: ['access.log'],
    engine: async (sc) => {
      const top = await sc
        .textFile('access.log', 4)
        .flatMap((line) => line.toLowerCase().match(/[a-z]+/g) ?? [])
        .filter((token) => token.length > 3)
        .map((token) => [token, 1])
        .reduceByKey((a, b) => a + b)
        .values()
        .top(10);
      return top.reduce((a, b) => a + b);
    },
    plain: async (files) => {
      const counts = new Map();
      for (const line of await readLines(files['access.log'])) {
        for (const token of line.toLowerCase().match(/[a-z]+/g) ?? [])
          if (token.length > 3) add(counts, token, 1);
      }
      return topTenSum(counts);
    },
  },

  'csv-totals': {
    files: ['sales.csv'],
    engine: (sc) =>
      sc
        .textFile('sales.csv', 4)
        .map((line) => line.split(','))
        .map(([, city, product, units, price]) => [[city, product], Math.round(units * price * 100)])
        .reduceByKey((a, b) => a + b)
        .values()
        .max(),
    plain: async (files) => {
      const totals = new Map();
      for (const line of await readLines(files['sales.csv'])) {
        const [, city, product, units, price] = line.split(',');
        add(totals, `${city},${product}`, Math.round(units * price * 100));
      }
      return [...totals.values()].reduce((a, b) => Math.max(a, b));
    },
  },

  'json-averages': {
    files: ['events.jsonl'],
    engine: (sc) =>
      sc
        .textFile('events.jsonl', 4)
        .map((line) => JSON.parse(line))
        .filter((event) => event.action !== 'buy')
        .map((event) => [event.page, { millis: event.millis, visits: 1 }])
        .reduceByKey((a, b) => ({ millis: a.millis + b.millis, visits: a.visits + b.visits }))
        .map(([, { millis, visits }]) => Math.round(millis / visits))
        .sum(),
    plain: async (files) => {
      const pages = new Map();
      for (const line of await readLines(files['events.jsonl'])) {
        const event = JSON.parse(line);
        if (event.action === 'buy') continue;
        let page = pages.get(event.page);
        if (!page) pages.set(event.page, (page = { millis: 0, visits: 0 }));
        page.millis += event.millis;
        page.visits++;
      }
      let sum = 0;
      for (const { millis, visits } of pages.values()) sum += Math.round(millis / visits);
      return sum;
    },
  },

  'inverted-index': {
    files: ['words.txt'],
    engine: (sc) =>
      sc
        .textFile('words.txt', 4)
        .zipWithIndex()
        .flatMap(([line, row]) =>
          line
            .split(' ')
            .filter((word) => word.length > 5)
            .map((word) => [word, row]),
        )
        .groupByKey()
        .map(([, rows]) => rows.length + (rows.at(-1) % 10))
        .sum(),
    plain: async (files) => {
      const index = new Map();
      (await readLines(files['words.txt'])).forEach((line, row) => {
        for (const word of line.split(' ')) if (word.length > 5) append(index, word, row);
      });
      let sum = 0;
      for (const rows of index.values()) sum += rows.length + (rows.at(-1) % 10);
      return sum;
    },
  },

  'distinct-visits': {
    files: ['access.log'],
    engine: (sc) =>
      sc
        .textFile('access.log', 4)
        .map((line) => line.split(' '))
        .map((fields) => [fields[0], fields[6]])
        .distinct()
        .count(),
    plain: async (files) => {
      const visits = new Set();
      for (const line of await readLines(files['access.log'])) {
        const fields = line.split(' ');
        visits.add(`${fields[0]} ${fields[6]}`);
      }
      return visits.size;
    },
  },

  'string-sort': {
    files: ['words.txt'],
    engine: (sc) =>
      sc
        .textFile('words.txt', 4)
        .sortBy((line) => line)
        .zipWithIndex()
        .map(([line, rank]) => line.length * (rank % 7))
        .sum(),
    plain: async (files) =>
      (await readLines(files['words.txt']))
        .sort()
        .reduce((sum, line, rank) => sum + line.length * (rank % 7), 0),
  },

  'string-join': {
    files: ['sales.csv'],
    engine: (sc) => {
      const users = sc
        .range(0, 100_000, 1, 4)
        .map((id) => [`user-${id}`, { tier: `tier-${id % 5}`, age: id % 60 }]);
      return sc
        .textFile('sales.csv', 4)
        .map((line) => line.split(','))
        .map(([user, city, , units]) => [user, { city, units: Number(units) }])
        .join(users)
        .map(([, [sale, user]]) => [user.tier, sale.units * user.age + sale.city.length])
        .reduceByKey((a, b) => a + b)
        .values()
        .max();
    },
    plain: async (files) => {
      const users = new Map();
      for (let id = 0; id < 100_000; id++) users.set(`user-${id}`, { tier: `tier-${id % 5}`, age: id % 60 });
      const totals = new Map();
      for (const line of await readLines(files['sales.csv'])) {
        const [name, city, , units] = line.split(',');
        const user = users.get(name);
        add(totals, user.tier, Number(units) * user.age + city.length);
      }
      return Math.max(...totals.values());
    },
  },

  'group-objects': {
    files: ['events.jsonl'],
    engine: (sc) =>
      sc
        .textFile('events.jsonl', 4)
        .map((line) => JSON.parse(line))
        .groupBy((event) => event.user)
        .map(([, events]) => events.sort((a, b) => a.millis - b.millis)[events.length >> 1].millis)
        .sum(),
    plain: async (files) => {
      const users = new Map();
      for (const line of await readLines(files['events.jsonl'])) {
        const event = JSON.parse(line);
        append(users, event.user, event);
      }
      let sum = 0;
      for (const events of users.values())
        sum += events.sort((a, b) => a.millis - b.millis)[events.length >> 1].millis;
      return sum;
    },
  },

  'k-means': {
    files: [],
    engine: async (sc, scale) => {
      const points = sc
        .range(0, Math.ceil(1_000_000 * scale), 1, 4)
        .map((i) => ({ x: (i * 7919) % 1009, y: (i * 104_729) % 1013 }))
        .cache();
      let centres = Array.from({ length: 16 }, (_, i) => ({ x: i * 60, y: (i * 370) % 1000 }));
      const nearest = (point) => {
        let best = 0;
        let least = Infinity;
        for (let i = 0; i < centres.length; i++) {
          const distance = (centres[i].x - point.x) ** 2 + (centres[i].y - point.y) ** 2;
          if (distance < least) {
            best = i;
            least = distance;
          }
        }
        return best;
      };
      for (let step = 0; step < 5; step++) {
        const sums = await points
          .map((point) => [nearest(point), { x: point.x, y: point.y, count: 1 }])
          .reduceByKey((a, b) => ({ x: a.x + b.x, y: a.y + b.y, count: a.count + b.count }))
          .collect();
        centres = sums
          .sort(([a], [b]) => a - b)
          .map(([, { x, y, count }]) => ({ x: x / count, y: y / count }));
      }
      await points.unpersist();
      return Math.round(centres.reduce((sum, { x, y }) => sum + x * y, 0));
    },
    plain: (_files, scale) => {
      const points = [];
      for (let i = 0; i < 1_000_000 * scale; i++)
        points.push({ x: (i * 7919) % 1009, y: (i * 104_729) % 1013 });
      let centres = Array.from({ length: 16 }, (_, i) => ({ x: i * 60, y: (i * 370) % 1000 }));
      for (let step = 0; step < 5; step++) {
        const sums = centres.map(() => ({ x: 0, y: 0, count: 0 }));
        for (const point of points) {
          let best = sums[0];
          let least = Infinity;
          for (let i = 0; i < centres.length; i++) {
            const distance = (centres[i].x - point.x) ** 2 + (centres[i].y - point.y) ** 2;
            if (distance < least) {
              best = sums[i];
              least = distance;
            }
          }
          best.x += point.x;
          best.y += point.y;
          best.count++;
        }
        centres = sums
          .filter(({ count }) => count > 0)
          .map(({ x, y, count }) => ({ x: x / count, y: y / count }));
      }
      return Math.round(centres.reduce((sum, { x, y }) => sum + x * y, 0));
    },
  },
};

export const getCases = (scale) =>
  Object.entries(PIPELINES).map(([name, { files, engine, plain }]) => ({
    name,
    files,
    program: () => `await (${engine})(sc, ${scale});`,
    plain: (blobs) => plain(blobs, scale),
  }));
