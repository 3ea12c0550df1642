import re

from pyspark import SparkContext

sc = SparkContext.getOrCreate()

pattern = re.compile(r"(\S+) GET (\S+) (\d{3}) (\d+)ms")


def parse(line):
    match = pattern.fullmatch(line)
    if not match:
        return []
    _, path, status, ms = match.groups()
    return [{"path": path, "status": int(status), "ms": int(ms)}]


lines = sc.textFile("lessons/access.log", 2)
requests = lines.flatMap(parse).cache()
print("Broken lines:", lines.count() - requests.count())

failures = requests.filter(lambda r: r["status"] >= 500)
print("Server errors:", failures.count())

slowest = (
    requests.map(lambda r: (r["path"], (r["ms"], 1)))
    .reduceByKey(lambda a, b: (a[0] + b[0], a[1] + b[1]))
    .mapValues(lambda total: round(total[0] / total[1]))
    .top(3, key=lambda pair: pair[1])
)
for path, mean in slowest:
    print(f"{path} takes {mean} ms")
