from pyspark import SparkContext

sc = SparkContext.getOrCreate()

size = 200_000
jumbled = sc.range(0, size, 1, 4).map(
    lambda n: (n * 7919 % size, f"record {n}")
)
in_order = jumbled.sortByKey()

print(in_order.count())
print(in_order.keys().take(5))
