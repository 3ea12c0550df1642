from math import dist

from pyspark import SparkContext

sc = SparkContext.getOrCreate()

points = sc.parallelize(
    [(1, 1), (8, 8), (2, 1), (9, 8), (1, 2), (8, 9), (2, 2), (9, 9)]
).cache()
centres = [(1, 1), (2, 1)]


def nearest(point):
    distances = [dist(centre, point) for centre in centres]
    return distances.index(min(distances))


for number in range(1, 11):
    means = (
        points.map(lambda point: (nearest(point), (*point, 1)))
        .reduceByKey(
            lambda a, b: (a[0] + b[0], a[1] + b[1], a[2] + b[2])
        )
        .mapValues(lambda t: (t[0] / t[2], t[1] / t[2]))
        .collectAsMap()
    )

    moved = [means.get(i, c) for i, c in enumerate(centres)]
    if moved == centres:
        break
    centres = moved
    shown = [f"{x:.1f},{y:.1f}" for x, y in centres]
    print(f"Round {number}:", " and ".join(shown))
