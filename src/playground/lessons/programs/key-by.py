from pyspark import SparkContext

sc = SparkContext.getOrCreate()

animals = sc.parallelize(["ant", "wasp", "bee", "moth"], 2)
by_length = animals.keyBy(len)

print(by_length.collect())
