from pyspark import SparkContext

sc = SparkContext.getOrCreate()

countries = sc.broadcast(
    {"fr": "France", "jp": "Japan", "pe": "Peru"}
)

cities = sc.parallelize(
    [("Lima", "pe"), ("Lyon", "fr"), ("Kobe", "jp"), ("Nice", "fr")]
)
places = cities.map(
    lambda city: f"{city[0]}, {countries.value[city[1]]}"
)

for place in places.collect():
    print(place)
