"""Compares each Python fast path with the general one, on seeded data. Each `check_` function is a test."""

import datetime
import json
import operator
import pickle
import random
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction
from itertools import product

from kindling import equality, fragments, hashing, loops, ordering, tracing
from kindling.loops import CombineStage, RecordStage

rng = random.Random(1)
Point = namedtuple("Point", "x y")


def run_stages(stages, records):
    return list(loops.run_stages([(stage, 0) for stage in stages], iter(records)))


def check_fused_loops():
    def duplicate_some(x):
        return [x, x] if x[1] % 7 == 0 else [x]

    models = [
        (RecordStage("map", lambda x: (x[1], x[0] + 1)), lambda xs: [(v, k + 1) for k, v in xs]),
        (RecordStage("filter", lambda x: x[1] % 9), lambda xs: [x for x in xs if x[1] % 9]),
        (RecordStage("flatMap", duplicate_some), lambda xs: [y for x in xs for y in duplicate_some(x)]),
        (RecordStage("mapValues", lambda v: v * 3 % 17), lambda xs: [(k, v * 3 % 17) for k, v in xs]),
        (
            RecordStage("flatMapValues", lambda v: range(v, v + v % 3)),
            lambda xs: [(k, v + n) for k, v in xs for n in range(v % 3)],
        ),
    ]
    for length in range(45):
        stages, records = [], [(n % 5, n) for n in range(30)]
        expected = records
        for stage, model in rng.choices(models, k=length):
            stages, expected = [*stages, stage], model(expected)
        assert run_stages(stages, records) == expected
        lists = {}
        for key, value in expected:
            lists.setdefault(key, []).append(value)
        assert run_stages([*stages, CombineStage(lambda xs, x: [*xs, x], lambda x: [x])], records) == list(
            lists.items()
        )


def check_traced_loops():
    """Counts and sources in loops that have dropped some previews, and in those that have not."""
    choices = [
        (RecordStage("map", lambda n: n + 1), lambda n: [n + 1]),
        (RecordStage("filter", lambda n: n % 11 == 0), lambda n: [n] if n % 11 == 0 else []),
        (RecordStage("flatMap", lambda n: range(n, n + n % 4)), lambda n: range(n, n + n % 4)),
    ]
    for length in [1, 2, 3, 4] * 5:
        stages, records, expected = [], range(200), []
        for stage, model in rng.choices(choices, k=length):
            stages += [stage, tracing.Trace(True, False)]
            outputs = [(index, output) for index, n in enumerate(records) for output in model(n)]
            records = [output for _, output in outputs]
            expected.append((len(outputs), [(repr(output), ([index], False)) for index, output in outputs[:8]]))
        counter = tracing.RecordCounter()
        expanded = tracing.expand_traces([(stage, 0) for stage in stages], counter)
        assert list(loops.run_stages(expanded, counter.track(range(200)))) == records
        assert [(trace.counter.get_count(), trace.preview) for trace in stages[1::2]] == expected


def check_counting():
    def pair_with_one(word):
        return word, 1

    def pair_with_varargs(word, *_rest):
        return word, 1

    keys = rng.choices([1, 1.0, True, "a", "b", None, (1, "a"), (1.0, "a")], k=40_000)
    expected = run_stages([RecordStage("map", pair_with_varargs), CombineStage(lambda a, b: sum((a, b)))], keys)
    for mapper, merge in product([pair_with_one, lambda x: (x, 1)], [operator.add, lambda a, b: a + b]):
        assert loops._is_counting_pattern(RecordStage("map", mapper), CombineStage(merge))
        assert repr(run_stages([RecordStage("map", mapper), CombineStage(merge)], keys)) == repr(expected)

    one = 1
    for mapper in (
        pair_with_varargs,
        lambda x: (x, 1.0),
        lambda x: (x, True),
        lambda x: (x, 2),
        lambda x: (1, x),
        lambda x: (x, one),
    ):
        assert not loops._is_counting_pattern(RecordStage("map", mapper), CombineStage(operator.add))
    for combine in (
        CombineStage(max),
        CombineStage(lambda a, b: a + a),
        CombineStage(lambda a, b: a - b),
        CombineStage(operator.add, str),
    ):
        assert not loops._is_counting_pattern(RecordStage("map", pair_with_one), combine)

    totals = Counter()
    for key, count in run_stages(
        [RecordStage("map", pair_with_one), CombineStage(operator.add)], (n % 300_000 for n in range(600_000))
    ):
        totals[key] += count
    assert Counter(totals.values()) == {2: 300_000}


def check_adding():
    first = [0]
    for values in ([0.1, 0.2, 0.3, 1], ["a", "b", "c"], [first, [1], [2]]):
        pairs = [(key, value) for value in values for key in "xy"]
        expected = run_stages([CombineStage(lambda a, b: operator.add(a, b))], pairs)
        assert (
            run_stages([CombineStage(operator.add)], pairs)
            == run_stages([CombineStage(lambda a, b: a + b)], pairs)
            == expected
        )
        assert run_stages([CombineStage(lambda a, b: b + a)], pairs) == run_stages(
            [CombineStage(lambda a, b: operator.add(b, a))], pairs
        )
    assert first == [0]


def check_partitions():
    words = ["".join(rng.choices("ab \0~", k=rng.randrange(20))) for _ in range(500)]
    for keys, count in product([words, [*words, "é"], [*words, 1], []], [1, 2, 7]):
        partitioner = hashing.Partitioner(count, hashing.portable_hash)
        assert partitioner.get_partitions(keys) == list(map(partitioner, keys))


def check_fragments():
    cyclic = []
    cyclic.append(cyclic)
    primitives = [
        None,
        True,
        -1,
        2**70,
        0.5,
        "",
        "é😀\ud800",
        b"\0.",
        (),
        (1,),
        [1, (2, "x")],
        {"k": [list(range(1500))]},
    ]
    edge_cases = [fragments._SEPARATOR, fragments._PICKLED_SEPARATOR, cyclic, {1, 2}, datetime.date(2020, 1, 1)]
    assert fragments._pickle_primitive_fragments(primitives)
    for values in [
        primitives,
        *([value] for value in primitives),
        *([*primitives, value, value] for value in edge_cases),
    ]:
        for pickles in (fragments.pickle_fragments(values, ()), fragments._pickle_fragments_individually(values, ())):
            assert repr(pickle.loads(b"(" + b"".join(reversed(pickles)) + b"l.")) == repr(values[::-1])


def check_group_keys():
    def round_trip_keys(keys):
        return json.loads(json.dumps(equality.encode_group_keys(keys)), parse_int=float)

    keys = [0, -0.0, 1, 1.0, True, 1 + 0j, Decimal(1), 0.1, Decimal("0.1"), Fraction(1, 10), 0.5, Fraction(1, 2)]
    keys += [2**53, 2**53 + 1, 2.0**60, 2**60, 10**400, "1", "", "é", b"1", None, datetime.date(1, 1, 1)]
    keys += [(), *((key,) for key in keys), (1, "a"), Point(1.0, "a"), ("a", 1), ((1, "a"),)]
    # A key alone may take the fast path, and among all the others it cannot.
    encoded_keys = round_trip_keys(keys)
    assert [round_trip_keys([key])[0] for key in keys] == encoded_keys
    for (a, encoded_a), (b, encoded_b) in product(zip(keys, encoded_keys), repeat=2):
        assert encoded_a is not equality.UNENCODABLE_KEY and (encoded_a == encoded_b) == (a == b), (a, b)


def check_sort_keys():
    parts = [[0, -3, 2.5, 2**53], ["a", "", "Z"], ["é", "a"], [2**53 + 1, 1], [float("nan"), 1.0], [True, 2]]
    columns = parts + [list(product(a, b)) for a, b in product(parts, repeat=2)]
    assert sum(map(equality.are_primitive_keys, columns)) == 6
    for keys in filter(equality.are_primitive_keys, columns):
        assert json.dumps([(key, True) for key in keys]) == json.dumps([ordering.encode_sort_key(key) for key in keys])
