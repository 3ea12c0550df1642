import os
import shutil

from pyspark import SparkContext

sc = SparkContext.getOrCreate()

lines = sc.textFile("data/sample.txt", 2)
about_river = lines.filter(lambda line: "river" in line)

shutil.rmtree("lessons/river", ignore_errors=True)
about_river.saveAsTextFile("lessons/river")
for name in sorted(os.listdir("lessons/river")):
    if not name.endswith(".crc"):  # Hadoop's checksums
        print(name)

saved = sc.textFile("lessons/river")
print(saved.count(), "lines saved")
