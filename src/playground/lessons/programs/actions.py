from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.parallelize([5, 3, 8, 3, 1, 4], 3)

print("collect", numbers.collect())
print("count", numbers.count())
print("first", numbers.first())
print("take", numbers.take(2))
print("top", numbers.top(2))
print("reduce", numbers.reduce(lambda a, b: a + b))
print("mean", numbers.mean())

tally = numbers.countByValue()
print("threes", tally[3])
