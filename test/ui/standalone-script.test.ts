import { expect, test } from 'vitest';
import { createStandaloneScript } from '../../src/languages/python/editor/standalone-script.ts';

const SETUP =
  'from pyspark.sql import SparkSession\n\nspark = SparkSession.builder.getOrCreate()\nsc = spark.sparkContext\n\n';

test.each([
  '# sc is a SparkContext\nsc.range(3)',
  '"""sc = SparkContext()"""\nsc.range(3)',
  'from pyspark import SparkContext\nsc.range(3)',
  'def f(sc: SparkContext):\n    return sc.range(3)\nf(sc)',
  'def f():\n    return sc.range(3)',
  'sc = spark.sparkContext',
  'sc.stop()\nsc = SparkContext()',
  'print(f"{sc.version}")',
  'spark = SparkSession.builder.getOrCreate()\nsc.range(3)',
  'for x in sc.range(3).collect(): pass',
])('the setup lines are added to %j', (source) => {
  expect(createStandaloneScript(source)).toBe(SETUP + source);
});

test.each([
  'sc = SparkContext()\nsc.range(3)',
  'sc: SparkContext = SparkContext()\nsc.range(3)',
  'from pyspark import SparkContext as Context\nsc = Context()\nsc.range(3)',
  'context = SparkContext()\nf(sc=context)',
  'with SparkContext() as sc:\n    sc.range(3)',
  'def f():\n    return sc.range(3)\nsc = SparkContext()',
  'def main():\n    sc = SparkContext()\n    return lambda: sc.range(3)',
  'def start():\n    global sc\n    sc = SparkContext()\nstart()\nsc.range(3)',
  'spark = SparkSession.builder.getOrCreate()\nsc = spark.sparkContext\nsc.range(3)',
  'conf, sc = create()\nsc.range(3)',
])('%j is unchanged', (source) => {
  expect(createStandaloneScript(source)).toBe(source);
});

test.each(['#!/usr/bin/env python\n', '"""Doc."""\nfrom __future__ import annotations\n'])(
  'the header %j stays first',
  (header) => {
    expect(createStandaloneScript(`${header}sc.range(3)`)).toBe(`${header}${SETUP}sc.range(3)`);
  },
);
