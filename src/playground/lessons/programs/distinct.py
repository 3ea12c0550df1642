from pyspark import SparkContext

sc = SparkContext.getOrCreate()

rolls = sc.parallelize([1, 2, 2, 3, 3, 4, 1, 4], 2)
faces = rolls.distinct()

print(faces.collect())
