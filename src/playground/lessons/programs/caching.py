from pyspark import SparkContext

sc = SparkContext.getOrCreate()

calls = sc.accumulator(0)


def square(n):
    calls.add(1)
    return n * n


squares = sc.range(1, 7, 1, 2).map(square).cache()

even = squares.filter(lambda n: n % 2 == 0)
odd = squares.filter(lambda n: n % 2 == 1)
print(even.collect())
print(odd.collect())
print("Calls:", calls.value)
