/** Edge cases asked of both engines. `record.js` puts Spark's answers in `answers.json`. */

const createLines = (count) => 'abcdefghi\n'.repeat(count);
const createNumberedFiles = (directory, sizes) =>
  sizes.map((size, i) => [`${directory}/${i}.txt`, createLines(size)]);

export const files = Object.fromEntries([
  ...createNumberedFiles('three', [1, 1, 1]),
  ...createNumberedFiles('five', [1, 1, 1, 1, 1]),
  ...createNumberedFiles('blanks', [0, 0]),
  ...createNumberedFiles('gap', [0, 2]),
  ...createNumberedFiles('tail', [2, 0]),
  ...createNumberedFiles('tree/a', [1]),
  ...createNumberedFiles('tree/b', [2]),
  ...createNumberedFiles('tree/_tmp', [4]),
  ['tree/top.txt', createLines(8)],
  ...createNumberedFiles('nest/_logs', [4]),
  ['nest/top.txt', createLines(1)],
  ['nest/_notes', createLines(2)],
]);

/** `ints(n, p)` is 0 until n in p slices, `pairs` pairs each with itself, and `layout` is [partitions, has a partitioner]. */
export const prelude = {
  scala: `
    def ints(n: Int, p: Int) = sc.parallelize(0 until n, p)
    def pairs(n: Int, p: Int) = ints(n, p).map(x => (x, x))
    def hashed(n: Int, p: Int) = pairs(n, 2).partitionBy(new HashPartitioner(p))
    def keyed(keys: Int*) = sc.parallelize(keys, 2).map(x => (x, x))
    def doubles(xs: Double*) = sc.parallelize(xs, 2)
    def none = sc.emptyRDD[(Int, Int)]
    def layout(rdd: RDD[_]) = (rdd.getNumPartitions, rdd.partitioner.isDefined)
    def slots(rdd: RDD[Int]) = rdd.glom().collect().map(_.sorted)
    def sizes[T](rdd: RDD[T]) = rdd.mapPartitions(xs => Iterator(xs.size)).collect()
    def reads(rdd: RDD[Int], n: Int) = {
      val read = sc.longAccumulator
      rdd.mapPartitions { xs => read.add(1); xs }.take(n)
      read.value
    }
    val NaN = Double.NaN
    val Infinity = Double.PositiveInfinity`,
  typescript: `
    const ints = (n, p) => sc.range(0, n, 1, p);
    const pairs = (n, p) => ints(n, p).map((x) => [x, x]);
    const hashed = (n, p) => pairs(n, 2).partitionBy(p);
    const keyed = (...keys) => sc.parallelize(keys, 2).map((x) => [x, x]);
    const doubles = (...xs) => sc.parallelize(xs, 2);
    const none = sc.emptyRDD();
    const layout = async (rdd) => [await rdd.getNumPartitions(), rdd.partitioner !== null];
    const slots = async (rdd) => (await rdd.glom().collect()).map((xs) => xs.sort((a, b) => a - b));
    const sizes = (rdd) => rdd.mapPartitions((xs) => [[...xs].length]).collect();
    const reads = async (rdd, n) => {
      const read = sc.accumulator(0);
      await rdd.mapPartitions((xs) => (read.add(1), xs)).take(n);
      return read.value;
    };`,
};

/** One expression that reads the same in both languages, but for the quotes. */
const alike = (source) => [source, source.replaceAll("'", '"')];
const add = '(a, b) => a + b';

/** Each question as [TypeScript, Scala]. */
export const questions = [
  ...['three', 'five', 'blanks', 'gap', 'tail'].flatMap((directory) =>
    [1, 2, 3, 4, 9].flatMap((n) => [
      alike(`layout(sc.wholeTextFiles('${directory}', ${n}))`),
      alike(`layout(sc.binaryFiles('${directory}', ${n}))`),
      alike(`layout(sc.textFile('${directory}', ${n}))`),
    ]),
  ),
  ...[
    'tree',
    'tree/*',
    'tree/?',
    'tree/{a,b}',
    'tree/*/*',
    'tree/[!a]',
    'tree/[^a]',
    't*e/a',
    'tree/**',
    '*/a',
  ]
    .concat('nest', 'nest/_notes', 'nest/_*', 'nest/_logs', 'tree/_tmp/0.txt', 'tree/_tmp/*', 'tree/*/0.txt')
    .concat('tree/a,tree/a', 'tree/a,missing', 'tree/a,missing*', 'tree/{a,missing}', 'tree/{a,b/0.txt}')
    .concat('tree/{a,a}', 'five/[1-3].txt', 'five/{1..3}.txt', 'blanks', 'tree/a/')
    .map((path) => alike(`sc.textFile('${path}').count()`)),
  ...['tree', 'tree/*', 't*e', 'blanks', 'gap'].flatMap((path) => [
    alike(`sc.wholeTextFiles('${path}').count()`),
    alike(`sc.binaryFiles('${path}').count()`),
  ]),
  ...[
    [0, 2, 2],
    [6, 1, 1],
    [6, 1, 2],
    [6, 2, 2],
    [6, 3, 2],
    [6, 4, 2],
    [8, 2, 4],
    [6, 1, 3],
  ].map(([n, p, least], i) => [
    `ints(${n}, ${p}).saveAsObjectFile('o${i}').then(() => layout(sc.objectFile('o${i}', ${least})))`,
    `{ ints(${n}, ${p}).saveAsObjectFile("o${i}"); layout(sc.objectFile[Int]("o${i}", ${least})) }`,
  ]),
  ...['none', 'pairs(0, 2)'].map((rdd, i) => [
    `${rdd}.saveAsTextFile('t${i}').then(async () => [(await sc.fs.list('t${i}')).map(({ path }) => path.slice(3)), await sc.textFile('t${i}').count()])`,
    `{ ${rdd}.saveAsTextFile("t${i}"); (new java.io.File("t${i}").list.filter(_(0) != '.').sorted, sc.textFile("t${i}").count()) }`,
  ]),

  ...[
    'keyed()',
    'keyed(1)',
    'keyed(2, 1)',
    'keyed(7, 7, 7, 7)',
    'keyed(1, 2, 1, 2, 1, 2)',
    'keyed(5, 3, 9, 1, 7)',
    'none',
  ].flatMap((rdd) =>
    ['', 'true, 1', 'true, 3', 'false, 4', 'true, 8'].map((how) => alike(`sizes(${rdd}.sortByKey(${how}))`)),
  ),
  [`sizes(ints(2, 5).sortBy((x) => x))`, `sizes(ints(2, 5).sortBy(x => x))`],

  ...[
    [10, 3],
    [7, 4],
    [3, 5],
    [5, 1],
  ].map(([from, to]) => alike(`slots(ints(${from}, ${from}).coalesce(${to}))`)),
  ...[
    'coalesce(2)',
    'repartition(2)',
    'distinct()',
    'groupByKey()',
    'union(none)',
    'join(none)',
    'subtract(none)',
  ]
    .concat(
      'cartesian(ints(2, 2))',
      'zipWithIndex()',
      'intersection(none)',
      'groupByKey(3)',
      'subtractByKey(pairs(3, 3))',
    )
    .map((call) => alike(`layout(none.${call})`)),
  ...[
    'union(none)',
    'union(hashed(4, 3))',
    'union(hashed(4, 2))',
    'union(pairs(0, 3))',
    'coalesce(3)',
    'repartition(3)',
  ]
    .concat(
      'distinct()',
      'distinct(3)',
      'distinct(2)',
      'glom()',
      'sample(false, 0.5, 1)',
      'sample(true, 0.5, 1)',
    )
    .concat(
      'zipWithIndex()',
      'zipWithUniqueId()',
      'zip(hashed(6, 3))',
      'cartesian(hashed(2, 2))',
      'groupByKey()',
    )
    .concat(
      'subtract(pairs(2, 5))',
      'subtract(pairs(2, 5), 3)',
      'subtractByKey(pairs(2, 5))',
      'subtractByKey(pairs(2, 5), 4)',
    )
    .concat(
      'intersection(pairs(2, 5))',
      'intersection(hashed(2, 2))',
      'join(pairs(2, 5))',
      'join(pairs(2, 29))',
    )
    .concat(
      'join(pairs(2, 30))',
      'join(hashed(2, 5))',
      'cogroup(hashed(2, 2))',
      'groupWith(pairs(2, 7), hashed(2, 4))',
    )
    .concat('sortByKey()', 'leftOuterJoin(none)', 'fullOuterJoin(pairs(1, 1), 2)')
    .map((call) => alike(`layout(hashed(6, 3).${call})`)),
  alike('layout(none.union(hashed(6, 3)))'),
  alike('layout(pairs(6, 2).subtractByKey(hashed(6, 5)))'),
  alike('layout(pairs(6, 2).sortByKey().join(pairs(6, 5)))'),
  alike('layout(pairs(6, 2).sortByKey().union(pairs(6, 2).sortByKey()))'),
  ['layout(hashed(6, 3).keys())', 'layout(hashed(6, 3).keys)'],
  [
    'layout(hashed(6, 3).randomSplit([1, 1], 1)[0])',
    'layout(hashed(6, 3).randomSplit(Array(1.0, 1.0), 1)(0))',
  ],
  ['layout(hashed(6, 3).flatMapValues((v) => [v]))', 'layout(hashed(6, 3).flatMapValues(Seq(_)))'],
  ['layout(hashed(6, 3).groupBy((p) => p[1]))', 'layout(hashed(6, 3).groupBy(_._2))'],
  ['layout(hashed(6, 3).sortBy((p) => p[1]))', 'layout(hashed(6, 3).sortBy(_._2))'],
  ['layout(sc.union([]))', 'layout(sc.union(Seq[RDD[Int]]()))'],
  ['slots(hashed(9, 3).subtract(pairs(2, 5)).keys())', 'slots(hashed(9, 3).subtract(pairs(2, 5)).keys)'],
  ...[
    'subtract(ints(2, 5))',
    'subtract(ints(2, 5), 2)',
    'intersection(ints(6, 4))',
    'intersection(ints(6, 4), 2)',
    'distinct()',
    'distinct(4)',
  ].map((call) => alike(`slots(ints(9, 3).${call})`)),

  ...[
    [0, 1],
    [1, 2],
    [4, 2],
    [5, 2],
    [9, 2],
    [20, 2],
    [20, 3],
    [27, 3],
    [20, 1],
    [64, 6],
  ].map(([p, depth]) => {
    const rdd = p === 0 ? 'none.keys' : `ints(10, ${p})`;
    return [
      `${rdd.replace('keys', 'keys()')}.treeAggregate(1000, ${add}, ${add}, ${depth})`,
      `${rdd}.treeAggregate(1000)(_ + _, _ + _, ${depth})`,
    ];
  }),
  [`ints(3, 20).treeReduce(${add})`, 'ints(3, 20).treeReduce(_ + _)'],
  [`ints(0, 20).treeReduce(${add})`, 'ints(0, 20).treeReduce(_ + _)'],
  [`ints(3, 2).treeReduce(${add}, 0)`, 'ints(3, 2).treeReduce(_ + _, 0)'],
  [`none.keys().fold(7, ${add})`, 'none.keys.fold(7)(_ + _)'],

  ...['', '3', '3, 3', '1, NaN, 2', '1, Infinity', '0, 0.1, 0.2, 0.3, 0.7, 1', '-5, 5'].flatMap((xs) =>
    [1, 3, 10].map((n) => alike(`doubles(${xs}).histogram(${n})`)),
  ),
  alike('doubles(1, 2).histogram(0)'),
  ...['0, 1, 2', '1', '1, 1', '0, 1, 1, 2', '0, 2, 2', '0, 0, 1', '-Infinity, 1, Infinity', '5, 6'].map(
    (edges) => [
      `doubles(0, 1, 1, 2, 3, NaN, Infinity).histogram([${edges}]).then(([, counts]) => counts)`,
      `doubles(0, 1, 1, 2, 3, NaN, Infinity).histogram(Array[Double](${edges}))`,
    ],
  ),
  ...['', '4', '1, NaN, 2', '1, Infinity', '0.1, 0.2, 0.7'].flatMap((xs) =>
    ['min()', 'max()', 'top(2)', 'takeOrdered(2)', 'sum()', 'mean()', 'variance()', 'sampleVariance()']
      .map((call) => alike(`doubles(${xs}).${call}`))
      .concat([
        [
          `doubles(${xs}).stats().then((s) => [s.count, s.sum, s.min, s.max])`,
          `{ val s = doubles(${xs}).stats(); (s.count, s.sum, s.min, s.max) }`,
        ],
      ]),
  ),

  ...[
    '10, 0, -3, 3',
    '0, 10, -1, 2',
    '10, 0, 1, 2',
    '-3, 4, 2, 3',
    '5, -6, -5, 4',
    '0, 5, 0, 2',
    '0, 2, 1, 5',
  ].map((bounds) => alike(`sc.range(${bounds}).glom().collect()`)),
  ...[
    'take(-1)',
    'take(0)',
    'top(-1)',
    'top(0)',
    'takeOrdered(-1)',
    'takeSample(false, -1)',
    'takeSample(true, 0)',
  ].map((call) => alike(`ints(4, 2).${call}`)),
  ...[
    [100, 20, 1],
    [100, 20, 6],
    [100, 20, 12],
    [100, 20, 40],
    [3, 60, 1],
    [3, 60, 2],
    [40, 40, 9],
  ].map(([n, p, wanted]) => alike(`reads(ints(${n}, ${p}), ${wanted})`)),
];
