from pyspark import SparkContext

sc = SparkContext.getOrCreate()


def double(n):
    print("doubling", n)
    return n * 2


def halve(n):
    print("halving", n)
    return n / 2


numbers = sc.parallelize([1, 2, 3, 4], 2)
doubles = numbers.map(double)
numbers.map(halve)
print("Nothing has run yet.")

print(doubles.collect())
