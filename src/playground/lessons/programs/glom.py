from pyspark import SparkContext

sc = SparkContext.getOrCreate()

letters = sc.parallelize("abcdefg", 3)

print(letters.collect())
print(letters.glom().collect())
