from pyspark import SparkContext

sc = SparkContext.getOrCreate()

totals = (
    sc.range(1, 13, 1, 3)
    .filter(lambda n: n != 7)  # narrow
    .map(lambda n: (n % 3, n))  # narrow
    .reduceByKey(lambda a, b: a + b)  # wide
    .mapValues(lambda total: f"sum {total}")  # narrow
)

print(totals.collect())
print(totals.count())
