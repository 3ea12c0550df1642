import type { LessonDefinition } from './lesson.ts';

/** Lessons on Spark's execution model. */
export const CONCEPT_LESSONS: LessonDefinition[] = [
  {
    id: 'laziness',
    title: 'Laziness',
    text: [
      'A transformation does no work. It only adds a step to a recipe, called the lineage. Work starts when an action asks for a result, and covers only the steps which that result needs.',
      'See when the tasks print. No action ever asks for the second `map`, so it stays grey in Data flow and its function is never called.',
    ],
  },
  {
    id: 'narrow-or-wide',
    title: 'Narrow against wide',
    text: [
      'A step is narrow if each partition feeds just one partition of the result. Narrow steps run together in one task, record by record, and their lines run straight.',
      'A step is wide if a partition may feed all of them. It has to wait for every task before it, so Spark cuts the job there into stages. The second action finds the shuffle already written: Jobs shows its first stage as skipped.',
    ],
  },
  {
    id: 'reduce-or-group',
    title: 'reduceByKey against groupByKey',
    text: [
      'Both halves of this program count the same votes. `groupByKey` sends every pair through the shuffle and adds afterwards. `reduceByKey` first adds within each partition, and sends one pair for each key.',
      'Compare the two shuffles in Data flow or Jobs: 3,000 records against 6.',
    ],
  },
  {
    id: 'caching',
    title: 'Caching',
    text: [
      'An RDD keeps no records. Every action works through its lineage again, from the source or the last shuffle. `cache()` asks Spark to keep the partitions when they are first computed, so later actions start from there.',
      'Two actions use `squares`, yet its function is called only six times. Remove `.cache()` and it is called twelve times.',
    ],
  },
  {
    id: 'closures',
    title: 'Closures and accumulators',
    text: [
      'Your functions run in workers. The outside variables that they use travel with them, and each task gets a copy of its own. Reading one works as you expect, but assigning to it changes only the copy, so `total` stays 0.',
      'An accumulator is the way back: tasks add to it, and the driver reads the sum. Add to it in an action such as `foreach`. In a transformation it counts again whenever the RDD is computed again.',
    ],
  },
  {
    id: 'broadcasts',
    title: 'Broadcasts',
    text: [
      'An ordinary variable is copied for every task. A broadcast is sent to each worker once, and tasks read it through `.value`.',
      'When one side of a join is small, broadcast it and look keys up in a `map`. The large side then stays where it is: this job has one stage and no shuffle.',
    ],
    settings: { partitions: 2 },
  },
  {
    id: 'zero-values',
    title: 'Zero values and non-associative reducers',
    text: [
      '`fold` starts from its zero value in every partition, and once more when it merges their results. The zero must therefore change nothing: 0 for a sum, 1 for a product. A zero of 10 is added once more than there are partitions.',
      '`reduce` also works within each partition first. Its function must give the same answer however the records are grouped, and in Spark however they are ordered too. Subtraction does not, so its result depends on the partitions.',
    ],
  },
  {
    id: 'spill',
    title: 'Spill',
    text: [
      "A shuffle may hold more data than fits in memory. The rest then spills to disk, which here is the browser's IndexedDB. The job slows down, but its answer is the same.",
      'This lesson lowers the memory budget to 1 MiB and sorts 200,000 records. Jobs shows how much was spilled. Raise the budget and run it again.',
    ],
    settings: { memoryBytes: 2 ** 20 },
  },
  {
    id: 'recovery',
    title: 'Recovery',
    text: [
      'Spark keeps no spare copies of an RDD. It keeps the lineage, from which any partition can be made again. When a worker dies, its running task is tried again, and so are the cached partitions that it held, once they are needed.',
      'This program kills a worker in the middle of a slow job, and still gets the right sum. In Jobs, find the lost task on the timeline. Then run it again and press Kill yourself.',
    ],
    settings: { workers: 2 },
  },
];
