import csv
import heapq
import io
import json
import re
import statistics
from collections import Counter, defaultdict, namedtuple
from datetime import datetime
from decimal import Decimal
from itertools import combinations, islice
from operator import add, attrgetter, itemgetter
from typing import TypedDict

from pyspark import SparkConf, SparkContext
from pyspark.accumulators import AccumulatorParam
from pyspark.serializers import MarshalSerializer

conf = SparkConf().setAppName("tables").setMaster("local[*]").set("spark.default.parallelism", 3)
sc = SparkContext(conf=conf)

with open("sales.csv", "w", newline="") as file:
    writer = csv.writer(file)
    writer.writerow(["day", "customer", "item", "price"])
    for n in range(40):
        price = "n/a" if n % 13 == 5 else f"{n * 37 % 50}.{n % 4 * 25:02}"
        writer.writerow([f"2024-0{n % 3 + 1}-{n % 28 + 1:02}", f"Doe, {'ABCD'[n % 4]}", f"item-{n * n % 7}", price])

Sale = namedtuple("Sale", "day customer item price")
bad = sc.accumulator(0)


def parse(fields):
    try:
        return [Sale(datetime.strptime(fields[0], "%Y-%m-%d"), *fields[1:3], Decimal(fields[3]))]
    except ArithmeticError:
        bad.add(1)
        return []


lines = sc.textFile("sales.csv")
header = lines.first()
sales = lines.filter(lambda line: line != header).mapPartitions(csv.reader).flatMap(parse).persist()
print(sales.count(), bad.value, sales.first(), sales.map(attrgetter("price")).sum())
print(lines.mapPartitionsWithIndex(lambda index, rows: islice(rows, 1, None) if index == 0 else rows).count())

prices = sales.map(lambda sale: (sale.day.strftime("%b"), sale.price))
means = prices.combineByKey(lambda p: (p, 1), lambda t, p: (t[0] + p, t[1] + 1), lambda a, b: tuple(map(add, a, b)))
print(means.mapValues(lambda t: round(t[0] / t[1], 2)).sortBy(itemgetter(1), ascending=False).collect())
print(sorted(prices.groupByKey().mapValues(statistics.median).collect()))
largest = prices.aggregateByKey([], lambda top, p: heapq.nlargest(2, [*top, p]), lambda a, b: heapq.nlargest(2, a + b))
print(largest.sortByKey().collect(), sales.sortBy(attrgetter("day", "price"), False).first())
print(prices.values().map(float).stats(), prices.values().map(float).histogram(3))

baskets = sales.groupBy(attrgetter("customer")).mapValues(lambda rows: sorted({row.item for row in rows}))
print(sorted(baskets.values().flatMap(lambda items: combinations(items, 2)).countByValue().items())[:3])


def as_csv(row):
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow([row[0], *row[1]])
    return text.getvalue()


baskets.sortByKey().map(as_csv).coalesce(1).saveAsTextFile("baskets")
print(sc.textFile("baskets").collect())
sales.map(lambda sale: json.dumps(sale._asdict(), default=str)).saveAsTextFile("sales.json")
print(sc.textFile("sales.json/part-*").map(json.loads).max(key=lambda row: float(row["price"])))


class Tally(AccumulatorParam):
    def zero(self, value):
        return defaultdict(lambda: 0)

    def addInPlace(self, total, more):
        for key, count in more.items():
            total[key] += count
        return total


class Hit(TypedDict):
    host: str
    method: str
    path: str
    status: str


LINE = re.compile(r'(?P<host>\S+) .*?"(?P<method>\w+) (?P<path>\S+).*" (?P<status>\d+)')
kinds = sc.broadcast({"2": "fine", "3": "moved", "4": "refused", "5": "failed"})
seen = sc.accumulator(Counter(), Tally())
hits = (
    sc.textFile("lessons/access.log")
    .map(LINE.match)
    .filter(bool)
    .map(re.Match.groupdict)
    .map(lambda found: Hit(**found))
)
hits.foreach(lambda hit: seen.add({kinds.value[hit["status"][0]]: 1}))
print(sorted(seen.value.items()), sorted(hits.keyBy(itemgetter("host")).countByKey().items()))
sc.stop()

with SparkContext("local", "again", serializer=MarshalSerializer()) as other:
    print(other.parallelize([1, 2]).map(lambda n: 2 * n).collect())
