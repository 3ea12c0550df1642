from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.range(1, 13, 1, 2)
multiples = numbers.filter(lambda n: n % 3 == 0)

print(multiples.collect())
