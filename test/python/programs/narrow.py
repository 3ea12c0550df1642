import operator

from pyspark import SparkConf, SparkContext, StorageLevel, TaskContext

sc = SparkContext(conf=SparkConf().setMaster("local[3]").setAppName("narrow"))
print(sc, sc.defaultParallelism, sc.defaultMinPartitions, sc.getConf().get("spark.app.name"), sc.version)

for size in (0, 1, 5, 10, 11):
    for slices in (1, 3, 4):
        print(sc.parallelize(list(range(size)), slices).glom().collect())
        print(sc.parallelize(range(size), numSlices=slices).glom().collect())
print(sc.parallelize(list(range(5000))).glom().map(len).collect())
print(sc.range(10, 0, -3).glom().collect(), sc.range(4).collect(), sc.range(2**70, 2**70 + 2).collect())
print(sc.parallelize("abc").collect(), sc.parallelize({"k": 1}).collect(), sc.parallelize(x for x in [1.5]).collect())
print(sc.emptyRDD().collect(), sc.emptyRDD().getNumPartitions(), sc.emptyRDD().isEmpty(), sc.emptyRDD().count())

numbers = sc.parallelize([1, 2, 3, 4, 5, 6, 7], 3)
letters = sc.parallelize(list("abcdefg"), 3)


def running_totals(records):
    total = 0
    for record in records:
        total += record
        yield total


print(numbers.map(lambda x: x / 2).collect(), numbers.map(str).collect())
print(numbers.filter(lambda x: x % 2).flatMap(range).collect())
print(numbers.mapPartitions(running_totals).collect())
print(numbers.mapPartitionsWithIndex(lambda index, xs: [(index, next(xs))]).collect())
print(numbers.keyBy(operator.neg).collect(), numbers.map(lambda _: TaskContext.get().partitionId()).collect())
print(TaskContext.get())
print(numbers.union(letters).glom().collect(), (numbers + numbers).count(), sc.union([numbers] * 3).getNumPartitions())
print(numbers.zip(letters).collect(), numbers.zip(numbers.map(float)).collect())
print(letters.zipWithIndex().collect(), letters.zipWithUniqueId().collect())
print(sc.parallelize([1, 2, 3, 4], 2).cartesian(sc.parallelize("xyz", 1)).glom().collect())
print(sc.range(4, numSlices=1).cartesian(sc.parallelize("xyzw", 1).map(str.upper)).collect())
print(sc.range(20, numSlices=5).coalesce(2).glom().collect(), numbers.coalesce(9).getNumPartitions())
for count in (2, 3, 4, 7):
    print(sc.range(45, numSlices=3).repartition(count).glom().map(sorted).collect())
print(numbers.coalesce(5, shuffle=True).glom().map(sorted).collect())

pairs = sc.parallelize([("a", [1, 2]), ("b", []), ["c", [3]]])
print(pairs.keys().collect(), pairs.values().collect(), pairs.mapValues(len).collect())
print(pairs.flatMapValues(lambda xs: xs).collect())

many = sc.range(2000)
drawn = many.sample(False, 0.1, seed=3)
print(drawn.collect() == drawn.collect(), 120 < drawn.count() < 280, 3600 < many.sample(True, 2.0, 1).count() < 4400)
small, large = many.randomSplit([1, 3], 5)
print(sorted((small + large).collect()) == many.collect(), 400 < small.count() < 600)
print(dict(many.keyBy(lambda x: x % 2).sampleByKey(False, {0: 0.0, 1: 1.0}, 1).countByKey()))
print(len(set(many.takeSample(False, 9, 1))), len(numbers.takeSample(True, 20)), sorted(numbers.takeSample(False, 20)))

kept = numbers.map(lambda x: x + 1).setName("kept")
print(kept.name(), numbers.name(), kept.is_cached, repr(kept.getStorageLevel()), kept.context is sc)
print(kept.cache().count(), kept.is_cached, kept.getStorageLevel(), kept.id() != numbers.id())
print(kept.unpersist().persist(StorageLevel.DISK_ONLY).collect(), kept.getStorageLevel())
print(type(kept.toDebugString()), kept.toDebugString()[:3])
sc.setCheckpointDir("checkpoints")
for method in ("checkpoint", "localCheckpoint"):
    cut = numbers.map(lambda x: -x)
    print(getattr(cut, method)(), cut.isCheckpointed(), cut.collect(), cut.isCheckpointed(), cut.sum())
sc.setJobDescription("the last")
sc.setLogLevel("OFF")
sc.cancelAllJobs()
print(sc.runJob(numbers, lambda xs: [sum(xs)], [2, 0]))
sc.stop()
