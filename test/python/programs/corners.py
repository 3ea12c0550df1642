import enum
import pickle
import threading
from collections import OrderedDict
from sys import stderr

from pyspark import SparkContext

sc = SparkContext("local[2]", "corners")


class Grade(enum.StrEnum):
    GOOD = "b"
    BEST = "a"


print(sc.parallelize([Grade.GOOD, "é", Grade.BEST, "ab"]).sortBy(lambda grade: grade).collect())
print(sc.parallelize([b"c", bytearray(b"b"), b"a"]).sortBy(lambda data: data).collect())
print(sc.parallelize([1, float("nan"), 3], 1).stats(), sc.parallelize([1, float("nan"), 3], 3).stats())

tables = sc.parallelize([{"a": [1], "b": [1]}, OrderedDict(c=2)], 1)
print(tables.map(lambda table: (table.keys(), table.values(), table.items())).repartition(1).collect())
print(sc.range(2).map(lambda n: print(n, file=stderr)).count())

numbers, lock = sc.range(2), threading.Lock()
for function in (lambda _: lock.locked(), lambda _: numbers.count(), lambda _: sc.version):
    try:
        numbers.map(function).collect()
    except pickle.PicklingError as error:
        print(str(error).split(":")[0])
sc.stop()
