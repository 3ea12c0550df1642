import type { LessonDefinition } from './lesson.ts';

/** One lesson for each common operator. */
export const OPERATOR_LESSONS: LessonDefinition[] = [
  {
    id: 'map',
    title: 'map',
    text: [
      'An RDD is a collection of records, cut into partitions that workers handle side by side. `map` calls your function on each record and keeps what it returns: one record in, one record out, in the same partition.',
      'Run the program, then point at a number in Data flow to see what it became. `numbers` itself is unchanged, since every operator gives a new RDD.',
    ],
  },
  {
    id: 'flat-map',
    title: 'flatMap',
    text: [
      'The function that you give to `flatMap` returns a list, and each item of that list becomes a record. One record may so turn into many, into one, or into none.',
      'Point at each number in Data flow. The 3 becomes three records, and the 0 vanishes.',
    ],
  },
  {
    id: 'map-or-flat-map',
    title: 'map against flatMap',
    text: [
      'Here both operators get the same function, which splits a line into words. `map` keeps each list as one record, so three lines give three records. `flatMap` opens the lists, so each word is a record.',
      'Point at a line in Data flow to see both results at once.',
    ],
  },
  {
    id: 'filter',
    title: 'filter',
    text: [
      '`filter` keeps the records for which your function returns true. It never changes a record or moves it to another partition.',
      'Partitions can end up uneven, or even empty. Change the test to `n > 6` and watch the first one.',
    ],
  },
  {
    id: 'map-partitions',
    title: 'mapPartitions and mapPartitionsWithIndex',
    text: [
      '`mapPartitions` calls your function once for each partition. It gets an iterator over the records and returns a list, or yields records one by one. Use it for work that should be done once a partition, such as setting up a parser.',
      '`mapPartitionsWithIndex` also passes the number of the partition. Change the 3 to a 2: the sums change, because they depend on where the cuts fall.',
    ],
  },
  {
    id: 'glom',
    title: 'glom',
    text: [
      '`glom` turns each partition into one record: an array of everything in it. It is the quickest way to print how data is spread.',
      'Each array has to fit in memory. For large data, count with `mapPartitions` instead.',
    ],
  },
  {
    id: 'sample',
    title: 'sample',
    text: [
      '`sample(false, 0.1, seed)` gives each record one chance in ten of staying. The size of the result is therefore near a tenth, but seldom exactly that. With `true`, a record may be drawn more than once.',
      'The same seed over the same partitions gives the same sample. When you need an exact number of records, use the action `takeSample`.',
    ],
  },
  {
    id: 'union',
    title: 'union',
    text: [
      '`union` puts the partitions of one RDD after those of another. No record moves, so it costs next to nothing.',
      "Unlike the union of sets, it keeps duplicates: `'plum'` comes out twice. Add `distinct` to remove them.",
    ],
  },
  {
    id: 'group-by',
    title: 'groupBy and groupByKey',
    text: [
      '`groupBy` works out a key for each record and gathers the records that share one. `groupByKey` does the same for `[key, value]` pairs, which have a key already, and gathers only the values.',
      'Records with one key may start in different partitions, so they have to travel to meet. That is a shuffle, and it is why the lines cross in Data flow.',
    ],
    settings: { partitions: 2 },
  },
  {
    id: 'key-by',
    title: 'keyBy',
    text: [
      '`keyBy(f)` turns each record `x` into the pair `[f(x), x]`. Pairs are what `join`, `reduceByKey` and the other keyed operators work on.',
      'It only labels the records. Pairs with the same key stay apart until a shuffle brings them together.',
    ],
  },
  {
    id: 'join',
    title: 'join',
    text: [
      '`join` matches two RDDs of pairs by key, and gives `[key, [left, right]]` for every match. Both sides are shuffled by the same rule, so equal keys land in the same partition.',
      'Ada has two orders and comes out twice. Cy has none and is dropped, and so is the order of the unknown customer 4. Try `leftOuterJoin`, which keeps Cy with `null` on the right.',
    ],
    settings: { partitions: 2 },
  },
  {
    id: 'distinct',
    title: 'distinct',
    text: [
      '`distinct` keeps one of each record. Copies may lie in different partitions, so it needs a shuffle.',
      'Each partition first drops its own copies. Eight records go in, and Data flow shows that only six are shuffled.',
    ],
  },
  {
    id: 'coalesce-or-repartition',
    title: 'coalesce against repartition',
    text: [
      'Both change the number of partitions. `coalesce` glues neighbours together with no shuffle, which is cheap, but it can only lower the number and it leaves uneven data uneven.',
      '`repartition` shuffles every record and deals them out afresh. It costs more, can raise the number too, and evens out the sizes.',
    ],
  },
  {
    id: 'actions',
    title: 'Actions',
    text: [
      'A transformation gives another RDD. An action gives an answer to your program, the driver, and starts a job to get it. Each action needs `await`.',
      '`collect` brings back every record, so keep it for small results. `take` reads only as many partitions as it needs: compare the numbers of tasks in Jobs.',
    ],
  },
  {
    id: 'files',
    title: 'Reading and saving files',
    text: [
      '`textFile` gives one record for each line of a file, a folder or a pattern such as `logs/*.txt`. The files live in this browser, and you can add your own under Files.',
      '`saveAsTextFile` writes a folder with one part for each partition, and an empty `_SUCCESS` to say that all went well. It refuses a folder that exists, so the program first removes the one from its last run.',
    ],
  },
];
