import pyspark
from pyspark import MarshalSerializer, SparkContext, SparkFiles
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql.session import SparkSession
from pyspark.sql.utils import IllegalArgumentException

spark = SparkSession.builder.master("local[2]").config("spark.own.flag", True).getOrCreate()
sc = spark.sparkContext
print(type(spark), type(sc.broadcast(1)), pyspark.rdd.RDD, pyspark.context.SparkContext)
print(pyspark.sql.SparkSession is SparkSession, MarshalSerializer.__name__, SparkFiles.__name__)
print(spark.conf.get("spark.own.flag"), SparkSession.active() is spark, spark.newSession()._sc is sc)
print(SparkContext._active_spark_context is sc, sc.getConf().get("spark.app.id") == sc.applicationId)

SparkContext.setSystemProperty("spark.own.property", "1")
sc.setJobGroup("nightly", "a report")
sc.cancelJobGroup("weekly")
print(sc.getLocalProperty("spark.jobGroup.id"), type(sc.sparkUser()))

try:
    sc.range(2).map(lambda n: 1 / n).collect()
except AnalysisException, IllegalArgumentException, PySparkException:
    print("of SQL")
except Exception as error:
    print(type(error).__name__)

sc.setCheckpointDir("checkpoints")
indexes = sc.range(2).mapPartitionsWithSplit(lambda index, _: [index])
indexes.checkpoint()
print(indexes.getCheckpointFile(), indexes.collect(), "/rdd-" in indexes.getCheckpointFile())
spark.stop()
print(SparkContext._active_spark_context)
