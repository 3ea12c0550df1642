from pyspark import SparkContext

sc = SparkContext.getOrCreate()

pages = {"a": ["b", "c"], "b": ["c", "d"], "c": ["a"], "d": ["c"]}
links = (
    sc.parallelize(pages.items())
    .partitionBy(sc.defaultParallelism)
    .cache()
)
ranks = links.mapValues(lambda targets: 1)


def shares(row):
    _, (targets, rank) = row
    return [(page, rank / len(targets)) for page in targets]


for _ in range(10):
    ranks = (
        links.join(ranks)
        .flatMap(shares)
        .reduceByKey(lambda a, b: a + b)
        .mapValues(lambda total: 0.15 + 0.85 * total)
    )

for page, rank in ranks.top(4, key=lambda pair: pair[1]):
    print(page, f"{rank:.3f}")
