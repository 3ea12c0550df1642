import time

from pyspark import SparkContext

sc = SparkContext.getOrCreate()


def work(n):
    time.sleep(0.8)  # stands for hard work
    return n


slow = sc.range(1, 9, 1, 8).map(work).cache()

# Kill a worker in the Jobs view while this runs.
print("Despite any kill:", slow.sum())
print("With the cache mended:", slow.sum())
