import datetime
import enum
from collections import namedtuple
from dataclasses import dataclass
from decimal import Decimal
from operator import add

from pyspark import SparkContext

sc = SparkContext("local[2]", "keys")
Point = namedtuple("Point", "x y")


class Level(enum.IntEnum):
    LOW = 1


class Suit(enum.Enum):
    CLUBS = 1
    HEARTS = 2


@dataclass(frozen=True)
class Tag:
    name: str


class Name:
    """Equal whatever the case, with a hash that many share."""

    def __init__(self, text):
        self.text = text

    def __eq__(self, other):
        return isinstance(other, Name) and self.text.lower() == other.text.lower()

    def __hash__(self):
        return len(self.text)

    def __repr__(self):
        return self.text.lower()


def show(rdd):
    print(rdd.glom().map(lambda records: sorted(records, key=repr)).collect())


def numbered(keys, slices):
    return sc.parallelize([(key, n) for n, key in enumerate(keys)], slices)


noon = datetime.datetime(2024, 5, 1, 12)
east = datetime.timezone(datetime.timedelta(hours=2))
left = [1, "a", Point(1, 2), Name("Ann"), Name("Bob"), Name("ANN"), Tag("t"), Suit.CLUBS, (Name("Cy"), 1), None, noon]
left += [2**64, b"raw", 0.5, frozenset("ab"), float("inf"), noon.replace(tzinfo=datetime.UTC), noon.date()]
right = [Level.LOW, b"a", (1.0, 2), Name("ann"), Name("Eve"), Tag("t"), Tag("u"), Suit.CLUBS, Suit.HEARTS, None]
right += [(Name("CY"), True), 2.0**64, Decimal("0.5"), float("inf"), noon.replace(hour=14, tzinfo=east), noon.date()]
right += [frozenset("ba"), noon.time(), datetime.timedelta(1, 2)]
ours, theirs = numbered(left, 3), numbered(right, 2)

for join in (ours.join, ours.leftOuterJoin, ours.rightOuterJoin, ours.fullOuterJoin):
    show(join(theirs, 3).values())
show(ours.cogroup(theirs, 4).values().map(lambda sides: tuple(map(list, sides))))
show(ours.partitionBy(3).join(theirs.partitionBy(3)).values())
show((ours + theirs).mapValues(lambda n: [n]).reduceByKey(add, 3).values())
show(ours.subtractByKey(theirs))
print(ours.keys().distinct().count(), ours.keys().intersection(theirs.keys()).count())
print(numbered([float("nan"), float("nan")], 2).groupByKey(1).count())

rows = sc.parallelize(["b,2,x", "a,1,y"]).map(lambda line: line.split(","))
print(sorted(rows.join(rows).collect()), sorted(rows.subtractByKey(ours).collect()))
pairs = rows.map(lambda row: row[:2])
print(pairs.sortByKey().collect(), pairs.sortByKey(numPartitions=1).collect())
for made in (sc, ours, rows, sc.range(1), ours + rows, ours.groupByKey(), ours.partitionBy(2), ours.repartition(1)):
    print(type(made))

# Spark promises no order here, but tutorials print the one that it has.
orders = sc.parallelize([("b", 1), ("a", 2), ("c", 3), ("b", 4), ("a", 5)], 1)
prices = sc.parallelize([("d", 0), ("a", 6), ("b", 7), ("a", 8)], 1)
print(orders.fullOuterJoin(prices, 1).collect(), orders.groupByKey().mapValues(list).collect())
sc.stop()
