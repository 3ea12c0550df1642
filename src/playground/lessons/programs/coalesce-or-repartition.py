from pyspark import SparkContext

sc = SparkContext.getOrCreate()

# The filter leaves the last two partitions empty.
uneven = sc.range(0, 80, 1, 4).filter(lambda n: n < 40)

glued = uneven.coalesce(2)
# PySpark deals the records out ten at a time.
dealt = uneven.repartition(2)

print("coalesce:", glued.glom().map(len).collect())
print("repartition:", dealt.glom().map(len).collect())
