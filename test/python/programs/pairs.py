import datetime
from decimal import Decimal
from fractions import Fraction
from operator import add

from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").appName("pairs").getOrCreate()
sc = spark.sparkContext


def show(rdd):
    """Each partition's records. Their order within it is left open."""
    print(rdd.glom().map(lambda records: sorted(records, key=repr)).collect(), rdd.partitioner is not None)


def listed(groups):
    return tuple(map(list, groups))


sales = sc.parallelize([("tea", 2), ("jam", 1), ("tea", 5), ("oat", 4), ("jam", 3), ("fig", 9), ("tea", 1)], 3)
prices = sc.parallelize([("tea", 0.5), ("jam", 2.0), ("jam", 2.5), ("nut", 7.0)], 2)

show(sales.reduceByKey(add))
show(sales.reduceByKey(max, numPartitions=2, partitionFunc=len))
show(sales.foldByKey(10, add))
show(sales.aggregateByKey([], lambda xs, x: xs.append(x) or xs, add, 2))
show(sales.combineByKey(lambda x: (x, 1), lambda t, x: (t[0] + x, t[1] + 1), lambda a, b: (a[0] + b[0], a[1] + b[1])))
show(sales.groupByKey().mapValues(list))
show(sales.groupByKey(4).mapValues(len))
show(sales.groupBy(lambda sale: sale[1] % 2).mapValues(list))
show(sales.keys().distinct())
show(sales.partitionBy(4))
show(sales.partitionBy(3, lambda key: hash(key) // 7))
for join in (sales.join, sales.leftOuterJoin, sales.rightOuterJoin, sales.fullOuterJoin):
    show(join(prices))
    show(join(prices, 2))
show(sales.cogroup(prices).mapValues(listed))
show(sales.groupWith(prices, sales).mapValues(listed))
show(sales.subtractByKey(prices))
show(sales.keys().subtract(sc.parallelize(["jam"], 1)))
show(sales.keys().intersection(prices.keys()))

placed = sales.partitionBy(3)
show(placed.join(prices.partitionBy(3)))
show(placed.union(prices.partitionBy(3)))
show(placed.mapValues(str).reduceByKey(add))
show(placed.map(lambda pair: pair))
print(placed.lookup("tea"), sales.lookup("jam"), sales.lookup("none"), placed.partitioner.numPartitions)

keys = [None, -1, -7, 2**61, 10**30, 0.1, -2.5, "", "é", "雪", "😀", b"raw", ("a", (1, None)), (), frozenset({1, "x"})]
keys += [datetime.date(2020, 2, 29), Decimal("1.25"), Fraction(1, 3)]
print(sc.parallelize(keys).map(lambda key: (key, 0)).partitionBy(7).keys().glom().map(len).collect())
print([hash(key) for key in keys])
show(sc.parallelize([(1, "a"), (1.0, "b"), (True, "c"), ("1", "d"), ((1,), "e"), ((1.0,), "f")], 1).reduceByKey(add))

print(
    sales.sortByKey().collect(),
    sales.sortByKey(False, 2).collect(),
    sales.sortByKey(numPartitions=9).getNumPartitions(),
)
print(sales.sortByKey(keyfunc=lambda key: key[::-1]).keys().collect())
print(sales.sortBy(lambda sale: (-sale[1], sale[0])).collect(), sales.sortBy(lambda s: s[1], ascending=False).collect())
print(ascii(sc.parallelize(["\uffff", "😀", "z", "Z", "é", ""]).sortBy(lambda text: text).collect()))
print(sc.parallelize([10**30 + 1, 10**30, 2.5, True, -float("inf"), 3, Fraction(1, 3)]).sortBy(lambda x: x).collect())
print(sc.parallelize([3, 1, 2]).sortBy(lambda day: datetime.datetime(2020, 1, day), False).collect())
print(sc.parallelize([], 2).sortBy(lambda x: x).collect())
print(sales.repartitionAndSortWithinPartitions(2).glom().collect())
print(sales.repartitionAndSortWithinPartitions(2, lambda key: ord(key[0]), False).glom().collect())

large = sc.range(30_000, numSlices=3).map(lambda n: (n * 7919 % 30_000, n))
print(large.sortByKey(False).keys().collect() == list(range(29_999, -1, -1)))
print(large.join(large.mapValues(str)).filter(lambda row: str(row[1][0]) == row[1][1]).count())
spark.stop()
