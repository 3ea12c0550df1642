import math
from operator import add, sub

from pyspark import SparkContext


def attempt(action):
    try:
        print(action())
    except (ValueError, TypeError) as error:
        print(type(error).__name__, error)
    except Exception as error:
        print(type(error).__name__, "ZeroDivisionError" in str(error))


def main(sc):
    numbers = sc.parallelize([5, 3, 8, 3, 1, 4, 9, 2.5], 3)
    empty = sc.parallelize([], 2)
    pairs = sc.parallelize([("b", 1), ("a", 2), ("b", 3)])

    print(numbers.count(), numbers.first(), numbers.take(5), numbers.take(0), numbers.take(99), numbers.isEmpty())
    print(numbers.top(3), numbers.top(2, key=lambda x: -x), numbers.takeOrdered(3), numbers.takeOrdered(2, key=str))
    print(numbers.min(), numbers.max(), numbers.max(key=lambda x: x % 4), list(numbers.toLocalIterator()))
    print(numbers.reduce(sub), numbers.fold(10, add), numbers.aggregate("", lambda s, x: s + str(x), "{}|{}".format))
    wide = sc.range(24, numSlices=12).map(str)
    print(wide.treeReduce(add), wide.treeAggregate("<", add, add, depth=3))
    print(numbers.countByValue(), pairs.countByKey(), pairs.collectAsMap(), pairs.reduceByKeyLocally(add))
    print(900 < sc.range(1000).map(str).countApproxDistinct() < 1100)
    print(numbers.foreach(lambda x: x), numbers.foreachPartition(list))
    print(numbers.sum(), sc.range(101).sum(), empty.sum(), sc.parallelize([0.1] * 10).sum())
    print(numbers.mean(), numbers.variance(), numbers.stdev(), numbers.sampleVariance(), numbers.sampleStdev())
    print(numbers.stats(), sc.range(5).stats(), empty.stats())
    print({name: float(value) for name, value in numbers.stats().asDict().items()})
    print(numbers.histogram(4), numbers.histogram(3), numbers.histogram([0, 3, 9]), numbers.histogram((0, 5, 10)))
    print(sc.parallelize(["ab", "c", "f"]).histogram(("a", "b", "g")), sc.parallelize([2, None, math.nan]).histogram(2))

    for action in (empty.first, empty.max, lambda: empty.reduce(add), lambda: empty.treeReduce(add)):
        attempt(action)
    attempt(lambda: numbers.histogram([3, 1]))
    attempt(lambda: numbers.zip(empty))
    attempt(lambda: sc.accumulator("text"))
    attempt(numbers.map(lambda x: 1 / (x - 8)).collect)
    attempt(numbers.map(lambda x: next(iter([]))).collect)
    attempt(sc.parallelize([[1], [2]]).distinct().collect)
    attempt(sc.textFile("no/such/file").count)
    attempt(sc.parallelize([1, 1, 1, 1, 0], 1).map(lambda x: 1 / x).first)


if __name__ == "__main__":
    with SparkContext("local[2]", "actions") as context:
        main(context)
