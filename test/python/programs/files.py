import glob
import gzip
import os
import shutil
import tempfile
from collections import namedtuple
from pathlib import Path

from pyspark import SparkContext

sc = SparkContext("local", "files")
print(sc.defaultParallelism)

lines = sc.textFile("data/sample.txt", minPartitions=3)
print(lines.glom().map(len).collect(), lines.first(), lines.getNumPartitions())
counts = lines.flatMap(str.split).map(lambda word: (word.lower(), 1)).reduceByKey(lambda a, b: a + b)
print(counts.takeOrdered(5, lambda pair: (-pair[1], pair[0])), counts.glom().map(len).collect())

Row = namedtuple("Row", "name score")
records = sc.parallelize(["é 😀", 1.0, None, ("a", [True]), {"k": 1e21}, b"raw", Row("x", 2), ""], 3)
records.saveAsTextFile("out/text")
print(sc.textFile("out/text/part-00001").collect(), sorted(sc.textFile("out/text").collect()))
print(sorted((os.path.basename(path), text) for path, text in sc.wholeTextFiles("out/text").collect()))
print(sc.binaryFiles("out/text/part-00000").values().collect())
records.saveAsPickleFile("out/pickled")
print(sorted(sc.pickleFile("out/pickled").map(repr).collect()))
try:
    records.saveAsTextFile("out/text")
except Exception as error:
    print("exists" in str(error))

with open("own.txt", "w") as file:
    file.write("one\r\ntwo\n\nthree")
with gzip.open("own.gz", "wt") as file:
    file.write("packed\n")
print(sc.textFile("own.txt").union(sc.textFile("own.gz")).union(sc.range(2)).coalesce(1).collect())
print(sc.textFile("own.txt", use_unicode=False).collect())

print(open("data/sample.txt").readline().strip(), os.path.exists("out/text"), os.path.exists("out/none"))
print(sorted(name for name in os.listdir("out/text") if not name.startswith(".")))
shutil.rmtree("out/text")
sc.range(3).saveAsTextFile("out/text")
print([Path(part).read_text() for part in sorted(glob.glob("out/text/part-*"))], sc.textFile("out/text").collect())
with tempfile.TemporaryDirectory() as folder:
    sc.range(2).saveAsTextFile(f"file://{folder}/saved")
    print(os.listdir(folder), os.path.getsize(f"{folder}/saved/part-00000"))
