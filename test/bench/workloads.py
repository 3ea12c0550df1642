"""The Python workloads. This same file runs in the browser and under spark-submit, and times itself."""

import sys
import time
from operator import add

from pyspark import SparkContext

RUNS = 5
sc = SparkContext.getOrCreate()


def tutorial():
    lines = sc.parallelize(["to be or", "not to be"], 2)
    return len(lines.flatMap(lambda line: line.split(" ")).map(lambda word: (word, 1)).reduceByKey(add).collect())


def wordcount():
    words = sc.textFile("words.txt", 4).flatMap(lambda line: line.split(" "))
    counts = words.map(lambda word: (word, 1)).reduceByKey(lambda a, b: a + b)
    return sum(count for _, count in counts.top(10, key=lambda pair: pair[1]))


def cleaned():
    words = sc.textFile("words.txt", 4).flatMap(lambda line: line.split()).filter(lambda word: len(word) > 2)
    return words.map(lambda word: (word.lower(), 1)).reduceByKey(add).values().max()


def tuples():
    words = sc.textFile("words.txt", 4).flatMap(lambda line: line.lower().split())
    return words.map(lambda word: ((word[:3], len(word)), 1)).reduceByKey(add).count()


def group():
    words = sc.textFile("words.txt", 4).flatMap(str.split)
    return words.map(lambda word: (word, 1)).groupByKey().mapValues(sum).values().max()


def join():
    customers = sc.range(0, 50_000, 1, 4).map(lambda n: (n, {"name": f"customer-{n}", "region": n % 50}))
    orders = sc.range(0, 500_000, 1, 4).map(lambda n: (n * 7919 % 50_000, {"id": n, "cents": n % 997}))
    rows = orders.join(customers).values()
    return rows.map(lambda row: (row[1]["region"], row[0]["cents"])).reduceByKey(add).values().max()


def sort():
    ranked = sc.range(0, 1_000_000, 1, 4).map(lambda n: (n * 2654435761 % 2147483647, n)).sortByKey().zipWithIndex()
    return ranked.map(lambda row: row[0][1] * (row[1] % 7) % 1000).sum()


WORKLOADS = (tutorial, wordcount, cleaned, tuples, group, join, sort)


def time_workload(workload):
    for _ in range(4 if workload is tutorial else 1):
        start = time.perf_counter()
        value = workload()
        print("RESULT", workload.__name__, value, (time.perf_counter() - start) * 1000)


# python.js calls `time_workload` itself, to alternate between a traced and an untraced context.
if sys.platform != "emscripten":
    for workload in WORKLOADS:
        for _ in range(RUNS):
            time_workload(workload)
