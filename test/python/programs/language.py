import collections
import enum
import functools
import os.path
import re
import urllib.parse
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pyspark import AccumulatorParam, SparkContext

sc = SparkContext.getOrCreate()
numbers = sc.parallelize([1, 2, 3, 4, 5, 6], 2)

Point = collections.namedtuple("Point", "x y")


class Reading(NamedTuple):
    place: str
    value: float = 0.0


class Colour(enum.Enum):
    RED = 1
    BLUE = 2

    def other(self):
        return Colour(3 - self.value)


@dataclass(frozen=True, order=True)
class Tag:
    name: str
    rank: int = 0


@dataclass
class Basket:
    items: list[int] = field(default_factory=list)


class Shape(ABC):
    sides = 0

    def __init__(self, size):
        self.size = size

    @property
    @abstractmethod
    def area(self): ...

    @classmethod
    def unit(cls):
        return cls(1)

    def __eq__(self, other):
        return self.size == other.size

    def __lt__(self, other):
        return self.size > other.size

    def __hash__(self):
        return hash(("shape", self.size))

    def __repr__(self):
        return f"{type(self).__name__}({self.size})"


class Square(Shape):
    def __init__(self, size):
        super().__init__(size)

    @property
    def area(self):
        return self.size**2


points = sc.parallelize([Point(1, 2), Point(0, 5), Point(1, 2)])
print(sorted(points.distinct().map(lambda p: p._replace(x=p.x + 1)).collect()), type(points.first()) is Point)
print(numbers.map(lambda n: Reading("here", n)).repartition(3).max()._asdict())
print(sorted(numbers.map(lambda n: (Colour(n % 2 + 1).other(), n)).reduceByKey(max).collect(), key=str))
tags = numbers.map(lambda n: replace(Tag("ab"[n % 2]), rank=n % 3))
print(tags.sortBy(lambda tag: tag).collect(), tags.distinct(3).glom().map(sorted).collect())
print(numbers.aggregate(Basket(), lambda b, n: Basket([*b.items, n]), lambda a, b: Basket(a.items + b.items)))
squares = numbers.map(lambda n: Square(n % 3)).cache()
print(squares.sortBy(lambda shape: shape).collect(), squares.distinct(2).glom().map(sorted).collect())
print(squares.map(lambda shape: shape.area + shape.unit().area).collect(), isinstance(squares.first(), Shape))


def made_in_a_task(n):
    Local = collections.namedtuple("Local", "n")
    return n % 2, Local(n)


print(sorted(numbers.map(made_in_a_task).groupByKey().mapValues(list).collect()))


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def scaler(factor, *, offset=1):
    return lambda n: n * factor + offset


WORD = re.compile(r"\w+")
print(numbers.map(fibonacci).map(scaler(10)).map(functools.partial(pow, exp=2)).collect())
print(
    sc.parallelize(["a b/c.txt"])
    .flatMap(lambda s: [*WORD.findall(s), os.path.basename(s), urllib.parse.quote(s)])
    .collect()
)
print(numbers.map(lambda n: collections.Counter(str(n * 11))).reduce(lambda a, b: a + b).most_common(1))

# When variables are read.
limit = 2
above = numbers.filter(lambda n: n > limit)
limit = 3
print(above.collect())
limit = 4
print(above.collect(), above.count())
totals = numbers.map(lambda n: (0, limit)).reduceByKey(max)
limit = 5
print(totals.collect())


class SetParam(AccumulatorParam):
    def zero(self, value):
        return set()

    def addInPlace(self, value1, value2):
        return value1 | value2


calls, seen, plain = sc.accumulator(100), sc.accumulator({0}, SetParam()), 0
names = sc.broadcast({1: "one", 2: "two"})


def visit(n):
    global calls, plain
    calls += 1
    plain += 1
    seen.add({n % 3})
    return names.value.get(n)


visited = numbers.map(visit).cache()
print(visited.take(2), visited.count(), calls.value, calls, sorted(seen.value), plain, len(names.value))
names.unpersist()
print(numbers.map(lambda n: n in names.value).collect())
names.destroy()
print("no", "newline", sep="-", end="")
print()
