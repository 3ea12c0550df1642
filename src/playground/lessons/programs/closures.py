from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.parallelize([1, 2, 3, 4], 2)

factor = 10
print(numbers.map(lambda n: n * factor).collect())

total = 0


def add_to_total(n):
    global total
    total += n


numbers.foreach(add_to_total)
print("Variable:", total)

accumulator = sc.accumulator(0)
numbers.foreach(lambda n: accumulator.add(n))
print("Accumulator:", accumulator.value)
