from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.parallelize([1, 2, 3, 4, 5, 6], 2)
squares = numbers.map(lambda n: n * n)

print(squares.collect())
print(numbers.collect())
