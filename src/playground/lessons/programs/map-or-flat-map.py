from pyspark import SparkContext

sc = SparkContext.getOrCreate()

lines = sc.parallelize(
    ["rain falls", "rivers rise", "the wheel turns"], 2
)

lists = lines.map(str.split)
words = lines.flatMap(str.split)

print("map:", lists.collect())
print("flatMap:", words.collect())
