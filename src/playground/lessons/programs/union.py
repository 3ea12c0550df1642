from pyspark import SparkContext

sc = SparkContext.getOrCreate()

monday = sc.parallelize(["apple", "pear", "plum"], 2)
tuesday = sc.parallelize(["plum", "fig"], 1)
both = monday.union(tuesday)

print(both.collect())
print("Partitions:", both.getNumPartitions())
