from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.range(1, 10, 1, 3)

sums = numbers.mapPartitions(lambda records: [sum(records)])
print(sums.collect())


def describe(index, records):
    yield f"partition {index} has {list(records)}"


for label in numbers.mapPartitionsWithIndex(describe).collect():
    print(label)
