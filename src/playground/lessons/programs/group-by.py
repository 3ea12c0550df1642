from pyspark import SparkContext

sc = SparkContext.getOrCreate()

fruit = sc.parallelize(["apple", "banana", "avocado", "blueberry"])
by_letter = fruit.groupBy(lambda name: name[0])
print(by_letter.mapValues(list).collect())

sales = sc.parallelize(
    [("tea", 2), ("jam", 1), ("tea", 5), ("jam", 4)]
)
by_item = sales.groupByKey()
print(by_item.mapValues(list).collect())
