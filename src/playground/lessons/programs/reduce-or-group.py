from pyspark import SparkContext

sc = SparkContext.getOrCreate()


def votes():
    colours = ["red", "green", "blue"]
    numbers = sc.range(0, 3000, 1, 2)
    return numbers.map(lambda n: (colours[n % 3], 1))


grouped = votes().groupByKey().mapValues(sum)
print(grouped.collect())

reduced = votes().reduceByKey(lambda a, b: a + b)
print(reduced.collect())
