from pyspark import SparkContext

sc = SparkContext.getOrCreate()

numbers = sc.range(0, 100, 1, 2)

first = numbers.sample(False, 0.1, seed=7).collect()
again = numbers.sample(False, 0.1, seed=7).collect()
print("About a tenth:", 3 <= len(first) <= 20)
print("Same again:", first == again)

five = numbers.takeSample(False, 5, seed=7)
print("takeSample gave", len(five))
