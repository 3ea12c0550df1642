import os
import shutil
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext

sc = SparkContext("local[2]", "paths")
here = os.getcwd()
print(sc.textFile(f"file://{here}/data/sample.txt").first(), Path("data/sample.txt").resolve().read_text()[:20])
print(sc.textFile(f"{here}/data/sample.txt,{here}/data/s*.txt").count())

Path("rows.csv").write_text("a\nb\n")
print(sc.textFile(os.path.abspath("rows.csv")).collect(), sc.textFile("rows.csv").collect())
Path(here, "rows.csv").write_text("c\n")
print(sc.textFile("rows.csv").collect(), sc.textFile(os.path.abspath("rows.csv")).collect())

sc.range(3).saveAsTextFile(os.path.join(here, "totals"))
print(Path("totals/part-00001").read_text().split(), sorted(sc.textFile("totals").collect()))
try:
    sc.range(3).saveAsTextFile("totals")
except Py4JJavaError as error:
    print("already exists" in str(error))

shutil.rmtree(os.path.abspath("totals"))
try:
    sc.textFile("totals").count()
except Py4JJavaError as error:
    print("Input path does not exist" in str(error), "totals" in str(error.java_exception), type(error.errmsg))
sc.stop()
