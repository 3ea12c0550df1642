from operator import add, sub

from pyspark import SparkContext

sc = SparkContext.getOrCreate()

for partitions in (1, 2, 4):
    numbers = sc.parallelize([1, 2, 3, 4], partitions)
    results = {
        "partitions": partitions,
        "fold0": numbers.fold(0, add),
        "fold10": numbers.fold(10, add),
        "subtract": numbers.reduce(sub),
    }
    print(results)
