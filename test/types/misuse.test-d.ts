/** Checked by `tsc` and never run: each mistake must fail to compile. */
import { SparkContext } from 'kindling-rdd';

const sc = new SparkContext();
const words = sc.textFile('words');
const numbers = sc.range(9);
const scores = words.map((word) => [word, 1]);

// @ts-expect-error numbers are not pairs
numbers.reduceByKey((a, b) => a + b);
// @ts-expect-error an array of any length is not a pair
words.map((line) => line.split(',')).groupByKey();
// @ts-expect-error nor is a triple
words.map((word) => [word, 1, 2]).keys();
// @ts-expect-error the other side is not pairs
scores.join(numbers);
// @ts-expect-error the keys differ in type
scores.join(numbers.keyBy((x) => x));
// @ts-expect-error the keys differ in type
scores.groupWith(scores, numbers.zipWithIndex());
// @ts-expect-error the merged value changes type
scores.reduceByKey((a, b) => `${a}${b}`);
// @ts-expect-error a missing side is null
scores.leftOuterJoin(scores).mapValues(([a, b]) => a + b);
// @ts-expect-error the key is a string
await scores.lookup(1);
// @ts-expect-error strings have no sum
await words.sum();
// @ts-expect-error the zero is of another type
await numbers.fold('', (a, b) => a + b);
// @ts-expect-error a number is not iterable
numbers.flatMap((x) => x);
// @ts-expect-error a function gets no index
numbers.map((x: number, i: number) => x + i);
// @ts-expect-error sortBy takes a key and no comparator
numbers.sortBy((a: number, b: number) => a - b);
// @ts-expect-error the records differ in type
numbers.subtract(words);
// @ts-expect-error an await is missing
sc.parallelize(numbers.collect());
// @ts-expect-error there is no such level
numbers.persist('OFF_HEAP');
// @ts-expect-error there is no master URL
new SparkContext('local[2]');
