"""Fuses adjacent stages into one generated loop, since resuming a generator costs more than most functions."""

import functools
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import CO_VARARGS, CO_VARKEYWORDS
from itertools import chain, compress, islice, repeat
from types import FunctionType
from typing import Any, NamedTuple

from kindling.combine_table import CombineTable
from kindling.sources import PREVIEW_RECORD_COUNT, CombinedPairs

# A map task flushes its combiners at this many keys. It is a constant, so results never vary.
_MAX_COMBINED_KEY_COUNT = 2**18
_COUNTER_BATCH_SIZE = 2**15
# Python nests no more than 20 loops in a function.
_MAX_STAGES_PER_LOOP = 16
# After this many input records, a loop is replaced with one that omits the previews that are full.
_PREVIEW_PHASE_LENGTH = 64

# Each kind of stage's statement on the record `x`. `{f}` is its operand. Later statements nest under a `for`.
_STATEMENTS = {
    "map": "x = {f}(x)",
    "filter": "if not {f}(x): continue",
    "flatMap": "for x in {f}(x):",
    "keyBy": "x = {f}(x), x",
    "pairWith": "x = x, {f}",
    "firstTwo": "x = x[0], x[1]",
    "asTuple": "key, x = x; x = key, x",
    "getItem": "x = x[{f}]",
    "mapValues": "x = x[0], {f}(x[1])",
    "flatMapValues": "{f}_key = x[0]\nfor x in {f}(x[1]):\n x = {f}_key, x",
    "count": "{f}_count += 1",
    "preview": "if {f}.is_previewing: {f}.add_preview(x)",
}
ONE_TO_ONE_KINDS = {"map", "keyBy", "pairWith", "firstTwo", "asTuple", "getItem", "mapValues"}
# Their operands are a `RecordCounter` and a `Trace`.
_TRACE_KINDS = {"count", "preview"}
# The innermost bodies of the loop.
_YIELD_BODY = "yield x"
_INSERT_BODY = """\
key, x = x
if key not in totals:
 if table.remaining_head_count or key in head: table.add_head_pair(key, x); continue
 totals[key] = x if create is None else create(x)
 if len(totals) >= max_key_count: yield
 continue
"""
_MERGE_BODY = _INSERT_BODY + "totals[key] = merge(totals[key], x)"
# A failed addition is retried through the user's function, so that the traceback has its line.
_ADD_BODY = _INSERT_BODY + "try: totals[key] = totals[key] + x\nexcept TypeError: totals[key] = merge(totals[key], x)"


class RecordStage(NamedTuple):
    """A stage that processes one record at a time."""

    kind: str
    operand: Any = None


class CombineStage(NamedTuple):
    """A stage that merges the values of each key. It flushes at `max_key_count` keys, so a key may repeat."""

    merge: Callable
    create: Callable | None = None
    max_key_count: int = _MAX_COMBINED_KEY_COUNT


type PartitionFunction = Callable[[int, Iterator], Iterable]
type Stage = RecordStage | CombineStage | PartitionFunction


def run_stages(stages: Iterable[tuple[Stage, int]], records: Iterator) -> Iterator:
    """Applies `stages`, each paired with its partition index, to `records`."""
    pending_stages: list[RecordStage] = []
    for stage, partition in stages:
        if isinstance(stage, RecordStage) and (
            stage.kind in _TRACE_KINDS or len(_get_untraced_indexes(pending_stages)) < _MAX_STAGES_PER_LOOP
        ):
            pending_stages.append(stage)
        elif isinstance(stage, RecordStage):
            records, pending_stages = _run_record_stages(pending_stages, records), [stage]
        elif isinstance(stage, CombineStage):
            records, pending_stages = _run_combine_stage(pending_stages, stage, records), []
        else:
            records, pending_stages = iter(stage(partition, _run_record_stages(pending_stages, records))), []
    return _run_record_stages(pending_stages, records)


def _get_untraced_indexes(stages: Sequence[RecordStage]) -> list[int]:
    return [index for index, stage in enumerate(stages) if stage.kind not in _TRACE_KINDS]


def _run_record_stages(stages: Sequence[RecordStage], records: Iterator) -> Iterator:
    if not stages:
        return records
    for index in _get_untraced_indexes(stages)[-1:]:
        if stages[index].kind == "flatMap":
            iterables = _run_record_stages([*stages[:index], RecordStage("map", stages[index].operand)], records)
            return _run_record_stages(stages[index + 1 :], chain.from_iterable(iterables))
    outputs = (_run_loop(*phase, _YIELD_BODY) for phase in _generate_phases(stages, records))
    return chain.from_iterable(outputs) if any(stage.kind == "preview" for stage in stages) else next(outputs)


def _run_combine_stage(stages: Sequence[RecordStage], combine: CombineStage, records: Iterator) -> Iterator:
    table = CombineTable(combine.merge, combine.create)
    runs = chain.from_iterable(table.drain_pairs() for _ in _fill_table(table, stages, combine, records))
    return CombinedPairs.from_runs(runs, table.sources)


def _fill_table(
    table: CombineTable, stages: Sequence[RecordStage], combine: CombineStage, records: Iterator
) -> Iterator[None]:
    """Yields whenever `table` must be drained."""
    for index in _get_untraced_indexes(stages)[-1:]:
        if _is_counting_pattern(stages[index], combine):
            keys = _run_record_stages(stages[:index], records)
            for key, value in _run_record_stages(stages[index:], islice(keys, PREVIEW_RECORD_COUNT)):
                table.add_head_pair(key, value)
            yield from map(table.add_counts, _count_keys(iter(()) if table.remaining_head_count else keys))
            return
    body = _ADD_BODY if _is_addition(combine.merge) else _MERGE_BODY
    for phase in _generate_phases(stages, records):
        yield from _run_loop(*phase, body, table, *combine)
    yield


def _generate_phases(
    stages: Sequence[RecordStage], records: Iterator
) -> Iterator[tuple[Sequence[RecordStage], Iterator]]:
    """Yields consecutive parts of `records`, each with the stages that it needs. Read each part before the next."""
    if stages and stages[0].kind == "count":
        stages, records = stages[1:], stages[0].operand.track(records)
    if any(stage.kind == "preview" for stage in stages):
        ticks = repeat(True, _PREVIEW_PHASE_LENGTH)
        yield stages, compress(islice(records, _PREVIEW_PHASE_LENGTH), ticks)
        if operator.length_hint(ticks) > 0:
            return
        stages = [stage for stage in stages if stage.kind != "preview" or stage.operand.is_previewing]
    yield stages, records


def _run_loop(stages: Sequence[RecordStage], records: Iterator, body: str, *combine_arguments: Any) -> Iterator:
    if not stages and body == _YIELD_BODY:
        return records
    loop = _compile_loop(tuple(stage.kind for stage in stages), body)
    return loop(records, *(stage.operand for stage in stages), *combine_arguments)


@functools.lru_cache(256)
def _compile_loop(kinds: tuple[str, ...], body: str) -> Callable[..., Iterator]:
    """Returns a generator function, so that a user function's StopIteration is an error, not the end of input."""
    is_combining = body != _YIELD_BODY
    names = [f"f{index}" for index in range(len(kinds))]
    lines = [
        f"def loop({', '.join(['records', *names, *(('table', *CombineStage._fields) if is_combining else ())])}):"
    ]
    if is_combining:
        lines.append(" totals, head = table.totals, table.head")
    # A variable is faster to increment than an attribute. The counter reads it through a closure.
    lines += [
        f" {name}_count = {name}.get_count(); {name}.get_count = lambda: {name}_count"
        for kind, name in zip(kinds, names, strict=True)
        if kind == "count"
    ]
    statements = [_STATEMENTS[kind].format(f=name) for kind, name in zip(kinds, names, strict=True)]
    depth = 1
    for statement in ["for x in records:", *statements, body]:
        lines += [" " * depth + line for line in statement.split("\n")]
        depth += statement.count("for x in")
    scope: dict[str, Any] = {}
    exec(compile("\n".join(lines), "<loop>", "exec"), scope)
    return scope["loop"]


def _is_addition(merge: Callable) -> bool:
    return merge is operator.add or _has_same_bytecode(merge, lambda a, b: a + b)


def _is_counting_pattern(stage: RecordStage, combine: CombineStage) -> bool:
    """Whether `stage` maps `x` to `(x, 1)` and `combine` only adds."""
    is_pairing_with_one = stage.kind == "map" and _has_same_bytecode(stage.operand, lambda x: (x, 1))
    return is_pairing_with_one and _is_addition(combine.merge) and combine == CombineStage(combine.merge)


def _has_same_bytecode(function: object, reference: Callable) -> bool:
    """Whether `function` has the bytecode of `reference`, which must have no free variables."""
    get_code_fields = operator.attrgetter("co_code", "co_consts", "co_argcount", "co_kwonlyargcount")
    if not isinstance(function, FunctionType) or function.__code__.co_flags & (CO_VARARGS | CO_VARKEYWORDS):
        return False
    return repr(get_code_fields(function.__code__)) == repr(get_code_fields(reference.__code__))


def _count_keys(keys: Iterator) -> Iterator[Counter]:
    """`Counter` loops in C."""
    counts = Counter()
    for first_key in keys:
        counts[first_key] += 1
        counts.update(islice(keys, _COUNTER_BATCH_SIZE))
        if len(counts) >= _MAX_COMBINED_KEY_COUNT:
            yield counts
            counts = Counter()
    yield counts
