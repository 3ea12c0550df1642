from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.parallelize([2, 0, 1, 3], 2)
copies = numbers.flatMap(lambda n: [n] * n)

print(copies.collect())
