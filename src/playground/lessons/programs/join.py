from pyspark import SparkContext

sc = SparkContext.getOrCreate()

names = sc.parallelize([(1, "Ada"), (2, "Bo"), (3, "Cy")])
orders = sc.parallelize(
    [(1, "tea"), (2, "jam"), (1, "oats"), (4, "figs")]
)

joined = names.join(orders)
for row in joined.collect():
    print(row)
