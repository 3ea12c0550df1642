import math
import random
import re
import sys
from operator import add

from pyspark.sql import SparkSession


def pi(sc):
    def hits(index, throws):
        draws = random.Random(index)
        yield sum(draws.random() ** 2 + draws.random() ** 2 <= 1 for _ in throws)

    print(
        "Pi is roughly %f" % (4.0 * sc.parallelize(range(20_000), 4).mapPartitionsWithIndex(hits).reduce(add) / 20_000)
    )


def page_rank(sc):
    def shares(targets, rank):
        for target in targets:
            yield target, rank / len(targets)

    lines = sc.parallelize(["1 2", "1 3", "1  4", "2 1", "3 1", "4 1", "4 2", "1 2", "5 4"])
    links = lines.map(lambda line: tuple(re.split(r"\s+", line))).distinct().groupByKey().cache()
    ranks = links.map(lambda page: (page[0], 1.0))
    for _ in range(3):
        ranks = (
            links.join(ranks).flatMap(lambda row: shares(*row[1])).reduceByKey(add).mapValues(lambda r: r * 0.85 + 0.15)
        )
    for page, rank in sorted(ranks.collect()):
        print(f"{page} has rank {rank:.9f} over {ranks.getNumPartitions()} partitions.")


def k_means(sc):
    draws = random.Random(4)
    points = sc.parallelize([(draws.gauss(n % 3 * 5, 1), draws.gauss(n % 3, 1)) for n in range(90)], 3).cache()
    centres, moved = points.take(3), 1.0
    while moved > 1e-9:
        nearest = points.map(lambda p: (min(range(3), key=lambda i: math.dist(p, centres[i])), (p, 1)))
        sums = nearest.reduceByKey(lambda a, b: (tuple(map(add, a[0], b[0])), a[1] + b[1]))
        means = sums.mapValues(lambda total: tuple(x / total[1] for x in total[0])).collectAsMap()
        moved = sum(math.dist(centres[i], mean) for i, mean in means.items())
        for i, mean in means.items():
            centres[i] = mean
    print([(round(x, 9), round(y, 9)) for x, y in centres])


def transitive_closure(sc):
    paths = sc.parallelize({(n, n * 3 % 11) for n in range(1, 11)}, 2).cache()
    edges = paths.map(lambda edge: (edge[1], edge[0]))
    before, after = 0, paths.count()
    while before != after:
        longer = paths.join(edges, 2).map(lambda row: (row[1][1], row[1][0]))
        paths = paths.union(longer).distinct(2).cache()
        before, after = after, paths.count()
    print("The closure has %i edges" % after, paths.glom().map(len).collect())


def inverted_index(sc, path):
    lines = sc.textFile(path).zipWithIndex().filter(lambda row: row[0].strip())
    places = lines.flatMap(lambda row: ((word, row[1]) for word in re.findall(r"\w+", row[0].lower())))
    print(places.groupByKey().mapValues(lambda rows: sorted(set(rows))).sortByKey().take(4))
    pairs = lines.keys().map(str.split).flatMap(lambda words: zip(words, words[1:]))
    counts = pairs.map(lambda pair: (pair, 1)).reduceByKey(add)
    print(counts.sortBy(lambda row: (-row[1], row[0])).take(3), counts.glom().map(len).collect())


def matrix_product(sc):
    left = sc.parallelize([(i, j, i + j) for i in range(2) for j in range(3)]).map(lambda c: (c[1], (c[0], c[2])))
    right = sc.parallelize([(j, k, j - k) for j in range(3) for k in range(2)]).map(lambda c: (c[0], (c[1], c[2])))
    terms = left.join(right).values().map(lambda t: ((t[0][0], t[1][0]), t[0][1] * t[1][1]))
    print(terms.foldByKey(0, add).sortByKey().collect())


if __name__ == "__main__":
    spark = SparkSession.builder.appName("classics").getOrCreate()
    for example in (pi, page_rank, k_means, transitive_closure, matrix_product):
        example(spark.sparkContext)
    inverted_index(spark.sparkContext, sys.argv[1] if len(sys.argv) > 1 else "data/sample.txt")
    spark.stop()
