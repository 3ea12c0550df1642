// One file, since Python takes seconds to start in each of the page and the workers.
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { server } from 'vitest/browser';
import manual from '../../docs/python.md?raw';
// oxlint-disable-next-line import/default -- Vite gives a file's text as the default export.
import errorsSource from '../../src/errors.ts?raw';
import { SparkContext } from '../../src/index.ts';
import accessLog from '../../src/playground/lessons/data/access-log.txt?raw';
import sample from '../../src/playground/lessons/data/sample.txt?raw';
import { LESSONS } from '../../src/playground/lessons/index.ts';
import { translateLesson, TEXT_REPLACEMENTS } from '../../src/playground/lessons/translations/python.ts';
import { ProgramScope, runProgram } from '../../src/program/index.ts';
import { assertExactProvenance } from '../properties/provenance-model.ts';
import { createTestContext, recordEvents } from '../test-context.ts';
import { toStorageError } from '../../src/storage/database.ts';
import fastPaths from './fast-paths.py?raw';
import libraryObjectsUrl from './library-objects-v1.bin?url';
import versionOneCodeUrl from './pickle-file-v1-code.bin?url';
import versionOneUrl from './pickle-file-v1.bin?url';

const pyodideUrl = '/pyodide';
const options = { workers: 2, defaultParallelism: 2, memoryBytes: 2 ** 21, trace: true, pyodideUrl };
const sc = new SparkContext({ ...options, store: `python-${Math.random()}` });
const events = recordEvents(sc);
const run = (source, more = {}) => runProgram(source, { sc, language: 'python', ...more });
const getRejection = (source) => run(source).then(expect.unreachable, (error) => error);

beforeAll(async () => {
  await sc.fs.write('data/sample.txt', sample);
  await sc.fs.write('lessons/access.log', accessLog);
});
afterAll(() => sc.stop());

test('errors name a wrong pyodideUrl, and a browser without promise integration', async () => {
  const misconfigured = createTestContext({ pyodideUrl: '/no/such/folder' });
  await expect(run('1', { sc: misconfigured })).rejects.toThrow(
    /could not be loaded from .*\/no\/such\/folder\/.*pyodideUrl/s,
  );
  vi.stubGlobal('WebAssembly', {});
  onTestFinished(() => void vi.unstubAllGlobals());
  await expect(run('1', { sc: misconfigured })).rejects.toThrow('This browser cannot run Python');
});

test('a large variable is stored once however many stages capture it, and a pipeline shares it', async () => {
  const jobs: any[] = [];
  const runJob = sc.engine.runJob.bind(sc.engine);
  const spy = vi
    .spyOn(sc.engine, 'runJob')
    .mockImplementation((job, callbacks) => (jobs.push(job), runJob(job, callbacks)));
  onTestFinished(() => spy.mockRestore());
  const { printed } = await run(`
import random
table = random.Random(1).randbytes(2_000_000)
seen = set()
pairs = sc.parallelize([("a", 0), ("a", 0)], 1).filter(lambda pair: pair not in seen).map(lambda pair: seen.add(pair) or pair)
for index in range(8):
    label = "x" * index
    pairs = pairs.map(lambda pair: (pair[0], pair[1] + 1 + 0 * (len(label) + table[0]))).reduceByKey(lambda a, b: a + b)
pairs.collect()`);
  expect(printed).toBe("[('a', 8)]");
  const descriptors = new Set<any>(
    jobs
      .at(-1)
      .functions.byId.values()
      .flatMap(({ payload }) => payload.descriptors),
  );
  expect(descriptors.values().reduce((total, { copy }) => total + (copy?.byteLength ?? 0), 0)).toBeLessThan(
    4e6,
  );
});

// These results depend on CPython and on the engine, whose own tests run in every browser.
const describeInChromium = describe.runIf(server.browser === 'chromium');

describeInChromium('prints what spark-submit printed', () => {
  const sources = import.meta.glob(['./programs/*.py', '../../src/playground/lessons/programs/*.py'], {
    query: '?raw',
    import: 'default',
    eager: true,
  });
  const recorded = import.meta.glob('./recorded/*/*.txt', { query: '?raw', import: 'default', eager: true });
  const getProgramName = (path) => path.replace(/.*?(lessons|programs)\/(?:programs\/)?(.*)\.py/, '$1/$2');

  test.each(Object.keys(sources).map((path) => [getProgramName(path), sources[path]]))(
    '%s',
    async (name, source) => {
      // What a task prints goes to an executor's log in Spark.
      let printed = '';
      await run(source, {
        onOutput: (line, { partition }) => (printed += partition === undefined ? `${line}\n` : ''),
      });
      expect(printed).toBe(recorded[`./recorded/${name}.txt`]);
    },
  );
});

test.each(LESSONS)('the lesson $id has a Python version', (lesson) => {
  expect(translateLesson(lesson).source).toContain('from pyspark import');
  for (const words of Object.keys(TEXT_REPLACEMENTS[lesson.id] ?? {}))
    expect(lesson.text.join()).toContain(words);
});

test('the examples of the manual print their documented output', async () => {
  const examples = [...manual.replaceAll('\r\n', '\n').matchAll(/^```python\n(.*?)^```$/gms)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, source] of examples)
    expect((await run(source)).output).toEqual([...source.matchAll(/# => (.*)/g)].map(([, line]) => line));
});

describeInChromium('each fast path agrees with the general one', () => {
  test.each([...fastPaths.matchAll(/^def (check_\w+)/gm)].map(([, name]) => name))('%s', async (name) => {
    expect((await run(`${fastPaths}\n${name}()\n"agreed"`)).value).toBe('agreed');
  });
});

describe('a pickle file of version 1', () => {
  test('still reads, with the methods of its classes', async () => {
    await sc.fs.write('version-1', await (await fetch(versionOneUrl)).bytes());
    expect((await run('sc.pickleFile("version-1", 1).map(repr).collect()')).value).toEqual([
      `('é', [1.5, None], {'k': ${2n ** 70n}})`,
      'Point(x=1, y=2)',
      '<Colour.RED: 1>',
      "Visit(page='/', seconds=3)",
      'Square of area 16',
    ]);
  });

  test('from release 0.1.0 reads, with its closures, subclasses, library values and grouped results', async () => {
    await sc.fs.write('version-1-code', await (await fetch(versionOneCodeUrl)).bytes());
    const source = `
def describe(record):
    kind, value = record
    return repr(value(1) if kind == "call" else list(value) if kind == "group" else value)
sc.pickleFile("version-1-code", 1).map(describe).collect()`;
    expect((await run(source)).value).toEqual([
      '11',
      '6',
      "'a/1'",
      '7',
      'Cube of area 6',
      '1',
      '(count: 4, mean: 2.5, stdev: 2.0615528128088303, max: 6.0, min: 1.0)',
      'Cube of area 24',
      'Slotted(1)',
      "Box(item='a', tags=())",
      "Visit(page='/', seconds=0)",
      'Point(x=1, y=2)',
      '<Level.LOW|HIGH: 3>',
      "ParseError('line 1')",
      'datetime.date(2020, 2, 29)',
      "Decimal('1.50')",
      'Fraction(1, 3)',
      "Counter({'a': 2, 'b': 1})",
      "dict_items([('a', 1)])",
      "b'\\x00\\xff'",
      '1j',
      'frozenset({1})',
      '-0.0',
      'StorageLevel(True, False, False, False, 1)',
      '[1, 3]',
      '[2]',
      '[1, 3]',
      "['1', '3']",
    ]);
  });

  // The fixture is one batch of such a file: (name, value) pairs of the library's own functions, classes and instances.
  test("still reads the library's objects, and they work", async () => {
    await sc.fs.write('library-objects', await (await fetch(libraryObjectsUrl)).bytes());
    const { value } = await run(`
import pathlib, pickle, pyspark
saved = dict(pickle.loads(pathlib.Path("library-objects").read_bytes()))
try: saved["placeholder"]()
except NotImplementedError as error: placeholder_message = str(error)
[
    saved["hash"](2**40), saved["closure"](), saved["view"]["a"], saved["partitioner"](5), list(saved["group"]),
    saved["stats"].mean(), saved["level"] == pyspark.StorageLevel.DISK_ONLY, saved["conf"].get("a"),
    saved["builder"].master("local")._conf.get("spark.app.name"), saved["accumulator"].value, saved["error"].code,
    saved["classes"] == [pyspark.RDD, pyspark.SparkContext, pyspark.TaskContext],
    [method.__name__ for method in saved["methods"]], saved["methods"][0](sc.range(3)),
    placeholder_message.split(":")[0], saved["hooked"][0]("data"),
]`);
    expect(value).toEqual([
      2 ** 40,
      7,
      1,
      2,
      [1, 2],
      2,
      true,
      'b',
      'saved',
      0,
      'CODE',
      true,
      ['count', 'cache', 'join', 'union', 'mean', 'sortBy'],
      3,
      'Row is not available',
      ['sample.txt'],
    ]);
  });

  // Another Python may misread those methods without any error. It needs a way to read them before this may change.
  test('contains the bytecode that this Python runs', async () => {
    expect((await run('import importlib.util\nimportlib.util.MAGIC_NUMBER.hex()')).value).toBe('2b0e0d0a');
  });
});

describe('a program', () => {
  test('has a predefined sc, and returns its last expression', async () => {
    const { value, printed } = await run(
      'sc.parallelize("aab").map(lambda c: (c, (1, None))).collectAsMap()',
    );
    expect([...value]).toEqual([
      ['a', [1, undefined]],
      ['b', [1, undefined]],
    ]);
    expect(printed).toBe("{'a': (1, None), 'b': (1, None)}");
  });

  test('takes any master, and hdfs paths', async () => {
    const source = `from pyspark import SparkContext
SparkContext("spark://cluster:7077").textFile("hdfs://node:8020/data/sample.txt").first()`;
    expect((await run(source)).value).toBe(sample.split('\n')[0]);
  });

  test('does not modify the file store when it lists files or removes a local directory', async () => {
    await run(`import os, shutil
os.listdir("/"); os.listdir("data"); sc.textFile("/data").count(); sc.textFile("data").count()
for above in ("./../data", os.getcwd() + "/../data"): shutil.rmtree(above, ignore_errors=True)
os.makedirs("own/data"); os.chdir("own"); shutil.rmtree("data")`);
    expect(await sc.fs.readText('data/sample.txt')).toBe(sample);
  });

  test('prints in order, with the lines of tasks by partition', async () => {
    const { output } = await run('print("a"); sc.range(4).foreach(print); print("z", end="")');
    expect(output).toEqual(['a', '0', '1', '2', '3', 'z']);
  });

  test('retains variables only in a scope, and is isolated from a concurrent program', async () => {
    const scope = new ProgramScope();
    await run('factor = 3\nscaled = sc.range(3).map(lambda x: x * factor)', { scope });
    expect((await run('scaled.collect()', { scope })).value).toEqual([0, 3, 6]);
    expect((await getRejection('factor')).message).toContain("NameError: name 'factor'");
    const both = await Promise.all(
      [3, 4].map((n) => run(`for _ in range(2): print(sc.range(${n}).count())`)),
    );
    expect(both.map(({ output }) => output.join())).toEqual(['3,3', '4,4']);
  });

  test('is traced with its own operators, lines and records', async () => {
    events.clear();
    await run(`words = sc.parallelize(["a b", "a"] + ["c"] * 20, 1).flatMap(str.split)
words.map(lambda w: (w, 1)).groupByKey().collect()`);
    const rdds = events('rddCreate');
    expect(rdds.map(({ operator, line }) => `${operator} ${line}`)).toEqual([
      'parallelize 1',
      'flatMap 1',
      'map 2',
      'groupByKey 2',
    ]);
    const traces = rdds.map(({ rddId }) => events('partitionTrace').find((trace) => trace.rddId === rddId));
    expect(traces.map(({ count }) => count)).toEqual([22, 23, 23, 3]);
    expect(traces.map(({ preview: [first] }) => first.text)).toEqual([
      "'a b'",
      "'a'",
      "('a', 1)",
      "('a', [1, 1])",
    ]);
    expect(traces[1].preview.slice(0, 3).map(({ from }) => from[0].index)).toEqual([0, 0, 1]);
    expect(traces[3].preview[0].from.map(({ index }) => index)).toEqual([0, 2]);
  });

  test('has exact provenance', () =>
    assertExactProvenance('python', async (source) => (await run(source)).value, events));

  test('counts its own records, not batches of them', async () => {
    events.clear();
    await run(`sc.range(20_000, numSlices=1).map(lambda n: (n % 7, n)).groupByKey().count()`);
    expect(events('taskEnd').map(({ metrics }) => metrics.shuffleWriteRecords)).toEqual([20_000, 0]);
    expect(events('partitionTrace').map(({ count }) => count)).toEqual([20_000, 20_000, 7]);

    await run(`sc.range(500, numSlices=1).saveAsPickleFile("counted")`);
    events.clear();
    await run(
      `sc.pickleFile("counted", 1).cache().flatMap(lambda n: (n, n)).filter(lambda n: n > 400).take(2)`,
    );
    const traces = events('partitionTrace');
    expect(traces.map(({ count }) => count)).toEqual([500, 804, 2]);
    expect(traces[2].preview.map(({ from }) => from[0].index)).toEqual([802, 803]);
  });

  test('reports the dependencies and record mapping of each RDD', async () => {
    events.clear();
    await run(`pairs = sc.parallelize([(1, 2)], 2)
hashed = pairs.partitionBy(2)
pairs.keys(), pairs.filter(bool), pairs.sample(True, 2), pairs.coalesce(1), pairs.cartesian(pairs), pairs.zip(pairs)
pairs + hashed, hashed + hashed, hashed.leftOuterJoin(pairs, 2), pairs.subtract(pairs), pairs.distinct()
None`);
    expect(
      events('rddCreate').map(({ operator, dependencies, recordMapping = '-' }) =>
        [operator, ...dependencies, recordMapping].join(' '),
      ),
    ).toEqual([
      'parallelize -',
      'partitionBy shuffle -',
      'keys oneToOne map',
      'filter oneToOne filter',
      'sample oneToOne flatMap',
      'coalesce coalesced -',
      'cartesian cartesian cartesian -',
      'zip oneToOne oneToOne -',
      'union range range -',
      'union oneToOne oneToOne -',
      'leftOuterJoin oneToOne shuffle match',
      'subtract shuffle shuffle match',
      'distinct shuffle -',
    ]);
  });

  test('is previewed without a call to any method of its records', async () => {
    events.clear();
    const { value } = await run(`
import collections, dataclasses, enum
calls = sc.accumulator(0)
def record_call(*arguments):
    calls.add(1)
    raise RuntimeError("called")
def create_class(name, *bases, **more):
    methods = ["__repr__", "__str__", "__lt__", "__len__", "__getitem__", "__format__"]
    return type(name, bases, {**dict.fromkeys(methods, record_call), **more})
def create_records(_):
    plain = create_class("Plain", __getattribute__=record_call, __dict__=property(record_call))()
    slotted = create_class("Slotted", __slots__=("x", "unset"), data=property(record_call))()
    slotted.x = 1
    point = dataclasses.make_dataclass("Point", ["x"], repr=False, bases=(create_class("Base"),))(plain)
    cycle = []
    cycle.append(cycle)
    return [
        (slotted, point),
        create_class("Pair", tuple, __iter__=record_call)((1, 2)),
        create_class("Table", dict, items=record_call)({plain: 1, slotted: {2}}),
        [create_class("Text", str)("a"), create_class("Count", int)(3), 10**5000, (None,), set()],
        create_class("list")(),
        collections.namedtuple("Row", "a b")(enum.Enum("Color", "RED").RED, b"x"),
        cycle,
        "x" * 1000,
    ]
[sc.parallelize([0], 1).flatMap(create_records).map(lambda record: 1).sum(), calls.value]`);
    expect(value).toEqual([8, 0]);
    const { rddId } = events('rddCreate').find(({ operator }) => operator === 'flatMap');
    const { preview } = events('partitionTrace').find((trace) => trace.rddId === rddId);
    expect(preview.map(({ text }) => text)).toEqual([
      '(Slotted(x=1), Point(x=Plain()))',
      '(1, 2)',
      '{Plain(): 1, Slotted(x=1): {2}}',
      "['a', 3, <int of 16610 bits>, (None,), set()]",
      'list()',
      "Row(a=Color.RED, b=b'x')",
      '[[[[[[[...]]]]]]]',
      `'${'x'.repeat(116)}...`,
    ]);
  });

  test('computes zip and cartesian of records that have a data attribute', async () => {
    const { value } = await run(`
class Reading:
    def __init__(self, data):
        self.data = data
readings = sc.parallelize([1, 2], 1).map(Reading)
[pairs.map(lambda pair: pair[1].data).collect() for pairs in (readings.zip(readings), readings.cartesian(readings))]`);
    expect(value).toEqual([
      [1, 2],
      [1, 2, 1, 2],
    ]);
  });
});

describe('a failure', () => {
  test('in a task leaves no Task object in the worker', async () => {
    for (let round = 0; round < 3; round++) await getRejection('sc.range(2).map(lambda x: 1 / 0).collect()');
    const { value } = await run(`
import gc
def count_tasks(_):
    gc.collect()
    return sum(type(item).__name__ == "Task" and type(item).__module__ == "kindling.task" for item in gc.get_objects())
sc.range(2).map(count_tasks).collect()`);
    expect(value).toEqual([1, 1]);
  });

  test('in a task shows the lines of the program, and no others', async () => {
    const error = await getRejection(
      'def f(x):\n    return 1 / x\nprint("before")\nsc.range(2).map(f).collect()',
    );
    expect(error).toMatchObject({
      name: 'PythonError',
      code: 'USER_FUNCTION_FAILED',
      line: 2,
      output: ['before'],
    });
    expect(error.message.split('\n')).toEqual([
      'Traceback (most recent call last):',
      '  File "program.py", line 4, in <module>',
      '    sc.range(2).map(f).collect()',
      'py4j.protocol.Py4JJavaError: A task failed in partition 0.',
      'Traceback (most recent call last):',
      '  File "program.py", line 2, in f',
      '    return 1 / x',
      'ZeroDivisionError: division by zero',
    ]);
  });

  test.each([
    ['x = (', 'SyntaxError'],
    ['{}["k"]', "KeyError: 'k'"],
    ['sc.textFile("missing.txt").count()', "No file matches 'missing.txt'"],
    ['r = sc.range(2); r.map(lambda x: r.count()).collect()', 'refers to an RDD'],
    ['sc.range(2).map(lambda x: sc.range(x)).collect()', 'refers to the SparkContext'],
    ['a = sc.accumulator(0); sc.range(2).map(lambda x: a.value).collect()', 'inside tasks'],
    ['b = sc.broadcast(1); b.destroy(); sc.range(2).map(lambda x: b.value).collect()', 'after destroy()'],
    ['sc.parallelize([1, "a"]).sortBy(lambda x: x).collect()', 'Cannot order'],
    ['sc.range(2).map(lambda x: next(iter(()))).collect()', 'StopIteration'],
    [
      'sc.range(2).map(lambda x: [x]).map(lambda x: (x, 1)).reduceByKey(lambda a, b: a + b).count()',
      'unhashable',
    ],
    ['sc.parallelize([(0, 1), (0, "a")], 1).reduceByKey(lambda a, b: a + b).count()', 'in <lambda>'],
    ['sc.range(2).join(sc.range(2)).collect()', 'not subscriptable'],
    ['sc.range(2).union([1])', 'union needs an RDD, but got a list'],
    [
      'K = type("K", (), {"__hash__": lambda k: 0, "__eq__": lambda k, o: 1 / 0}); r = sc.range(2).keyBy(lambda n: K()); r.join(r).count()',
      'ZeroDivisionError',
    ],
    ['sc.stop(); sc.range(2).count()', 'stopped'],
    ['f = lambda n: f(n + 1); f(0)', 'RecursionError'],
    ['f = lambda n: f(n + 1); sc.range(2).map(f).collect()', 'RecursionError'],
    ['sc.range(1).saveAsTextFile("data")', "shutil.rmtree('data')"],
    ['spark.sql("select 1")', 'not part of Kindling'],
    ['from pyspark.sql import *; SQLContext(sc)', 'not part of Kindling'],
    ['from pyspark import SparkFiles; SparkFiles.get("a")', 'see no files'],
    ['sc.range(2).toDF()', 'not part of Kindling'],
    ['from pyspark.sql import functions as F; F.col("a")', 'not part of Kindling'],
    ['from pyspark.streaming import StreamingContext; StreamingContext(sc, 1)', 'not part of Kindling'],
  ])('of %s reports its cause and line', async (source, message) => {
    const error = await getRejection(`\n${source}`);
    expect(error.message).toContain(message);
    expect(error.line).toBe(2);
  });
});

describe('an engine error', () => {
  const getMessage = async (source) => (await getRejection(source)).message.split('Py4JJavaError: ')[1];
  const encodeLatin1 = (text) => Uint8Array.from(text, (character: string) => character.charCodeAt(0));

  beforeAll(async () => {
    const files = {
      'cp1252.txt': 'caf\xe9\n',
      'utf-16.txt': 'c\0a\0f\0\xe9\0\n\0',
      newer: 'KNDLOBJ\x02',
      truncated: 'KNDLOBJ\x01\xff\xff\xff\x0f',
    };
    for (const [name, text] of Object.entries(files)) await sc.fs.write(`errors/${name}`, encodeLatin1(text));
  });

  test('has a Python message for every reason', async () => {
    const reasons = [...errorsSource.matchAll(/reason: '(\w+)'/g)].map(([, reason]) => reason);
    const { value } = await run('from kindling import engine_errors\nsorted(engine_errors._MESSAGES)');
    expect(value).toEqual(reasons.toSorted());
  });

  test.each([
    ['sc.pickleFile("data", 0)', 'pickleFile needs minPartitions to be an integer of at least 1, but got 0.'],
    ['sc.setLogLevel(None)', 'but got None.'],
    ['type(sc)("local[200000]")', /^SparkContext would create 200000 partitions, and the limit is 100000/],
    ['sc.pickleFile("{data").count()', "The glob '{data' has an unclosed '{'."],
    ['sc.textFile("s3://bucket/a.txt").count()', "The path 's3://bucket/a.txt' is not in the file store."],
    [
      'sc.textFile("data/simple.txt").count()',
      "Input path does not exist. No file matches 'data/simple.txt'. The nearest is 'data/sample.txt', and os.walk('.')",
    ],
    ['sc.textFile("it exists already").count()', "No file matches 'it exists already'."],
    [
      `for _ in range(2): sc.range(1).saveAsTextFile("it's")`,
      `it already exists. Choose another directory, or clear it first with shutil.rmtree("it's").`,
    ],
    ['sc.textFile("errors/truncated").count()', 'read it with pickleFile.'],
    [
      'sc.pickleFile("data", 1).count()',
      /^pickleFile failed in partition 0: .* by Kindling's saveAsPickleFile/,
    ],
    ['sc.pickleFile("errors/newer").count()', "'errors/newer' was written by a newer release"],
    [
      'sc.pickleFile("errors/truncated", 1).count()',
      "'errors/truncated' is a truncated or corrupt pickle file.",
    ],
    [
      'sc.parallelize([1, "a"]).sortBy(lambda x: x).collect()',
      /Cannot order the sort keys (1 and 'a'|'a' and 1),/,
    ],
    ['sc.range(3, numSlices=1).zip(sc.range(2, numSlices=1)).count()', 'but the second has fewer.'],
    ['sc.parallelize(["\\ud800"]).saveAsTextFile("surrogate")', 'contains a lone surrogate'],
    ['sc.textFile("errors/cp1252.txt").count()', "'errors/cp1252.txt' is not valid UTF-8."],
    ['sc.textFile("errors/utf-16.txt").count()', 'appears to be UTF-16'],
  ])('of %s names no TypeScript API', async (source, expected) => {
    const message = await getMessage(source);
    expect(message).toMatch(expected);
    expect(message).not.toMatch(/await|sc\.fs|objectFile|undefined|=>|new Spark/i);
  });

  test.each(['cp1252.txt', 'utf-16.txt'])('for %s suggests code that reads the file', async (name) => {
    const [, suggestion] = (await getMessage(`sc.textFile("errors/${name}").count()`)).split('its bytes: ');
    expect((await run(`${suggestion}.collect()`)).value).toEqual(['café']);
  });

  test("for full storage suggests Python's functions", async () => {
    const error = toStorageError("write 'a.txt'", new DOMException('', 'QuotaExceededError'));
    const spy = vi.spyOn(sc.engine.files, 'write').mockRejectedValue(error);
    onTestFinished(() => spy.mockRestore());
    expect(
      await getMessage('import pathlib; pathlib.Path("a.txt").write_text("a"); sc.textFile("a.txt")'),
    ).toMatch(/^Could not write 'a.txt': this site's storage is full. Free some with os.remove\(path\)/);
  });

  test('for an empty store suggests open', async () => {
    await expect(
      run('sc.textFile("a.txt").count()', { sc: createTestContext({ pyodideUrl }) }),
    ).rejects.toThrow("The store is empty; add a file with open(path, 'w').");
  });
});

describe('a job', () => {
  test('spills, with the same answer', async () => {
    events.clear();
    const { value } =
      await run(`rows = sc.range(60_000, numSlices=4).map(lambda n: (n % 1000, str(n).zfill(200)))
rows.groupByKey().mapValues(lambda texts: sum(map(int, texts))).values().sum()`);
    expect(value).toBe((60_000 * 59_999) / 2);
    expect(events('spill').length).toBeGreaterThan(0);
  });

  test('shuffles as many records as the lessons say', async () => {
    events.clear();
    await run(`votes = sc.range(3000).map(lambda n: (n % 3, 1))
votes.groupByKey().count(), votes.reduceByKey(max).count(), votes.repartition(2).count()`);
    const shuffled = events('taskEnd').map(({ metrics }) => metrics.shuffleWriteRecords);
    expect(shuffled.filter(Boolean)).toEqual([1500, 1500, 3, 3, 1500, 1500]);
  });

  test('groups many values in input order', async () => {
    const source = `groups = sc.range(60_000).keyBy(lambda n: n % 7).groupByKey()
groups.filter(lambda group: list(group[1]) == list(range(group[0], 60_000, 7))).count()`;
    expect((await run(source)).value).toBe(7);
  });

  test('joins many keys that only Python can compare, and whose hashes collide', async () => {
    const { value } = await run(`class Key:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return isinstance(other, Key) and self.n == other.n
    def __hash__(self): return self.n // 4
def side(numbers): return sc.parallelize(numbers, 2).map(lambda n: (Key(n) if n % 5 else n, n))
rows = side(range(0, 30_000, 2)).fullOuterJoin(side(range(0, 30_000, 3)), 2).values()
sorted(rows.map(lambda row: (row[0] is None, row[1] is None, row[0] == row[1])).countByValue().items())`);
    expect(value).toEqual([
      [[false, false, true], 5000],
      [[false, true, false], 10_000],
      [[true, false, false], 5000],
    ]);
  });

  test('recovers from a killed worker, and counts each record once', async () => {
    events.clear();
    const unsubscribe = sc.subscribe((event) => {
      if (event.type !== 'taskStart' || event.partition !== 3) return;
      unsubscribe();
      void sc.killExecutor(event.workerId);
    });
    const { value } = await run(`import time
calls = sc.accumulator(0)
def slow(n):
    time.sleep(0.2)
    calls.add(1)
    return n % 2, n
sc.range(4, numSlices=4).map(slow).reduceByKey(lambda a, b: a + b).values().collect(), calls.value`);
    expect(value).toEqual([[2, 4], 4]);
    expect(events('taskEnd').filter(({ status }) => status === 'lost')).toHaveLength(1);
  });

  test('runs after Python has crashed in its worker', async () => {
    await getRejection('import os\nsc.range(2).foreach(lambda _: os.abort())');
    expect((await run('sc.range(4).sum()')).value).toBe(6);
  });

  test('combines more keys than the map-side combine limit', async () => {
    const source = `pairs = sc.range(600_000, numSlices=1).map(lambda n: (n % 300_000, 1))
dict(pairs.reduceByKey(lambda a, b: a + b, 2).values().countByValue())`;
    expect((await run(source)).printed).toBe('{2: 300000}');
  });

  test('reads lines of any length and script', async () => {
    const lines = [
      '雪'.repeat(30_000),
      ...Array.from({ length: 20_000 }, (_, i) => `é ${i}`),
      'x'.repeat(100_000),
    ];
    await sc.fs.write('long.txt', lines.join('\n'));
    expect((await run('sc.textFile("long.txt").collect()')).value).toEqual(lines);
  });

  test('may have hundreds of steps', async () => {
    const source = 'r = sc.range(2)\nfor _ in range(300): r = r.map(lambda x: x + 1)\nr.collect()';
    expect((await run(source)).value).toEqual([300, 301]);
  });

  test('is stopped in an endless loop, even if the program catches errors', async () => {
    const stop = new AbortController();
    const source = `def spin(n):
    print("spinning")
    while True: pass
for _ in range(3):
    try: sc.range(1, numSlices=1).foreach(spin)
    except Exception: pass`;
    events.clear();
    await expect(run(source, { signal: stop.signal, onOutput: () => stop.abort() })).rejects.toThrow(
      /abort/i,
    );
    expect((await run('sc.range(4).sum()')).value).toBe(6);
    expect(events('jobEnd').map(({ status }) => status)).toEqual(['cancelled', 'succeeded']);
  });
});
