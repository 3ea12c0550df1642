"""Counts and previews the records of traced RDDs, as stages of a pipeline."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, repeat
from typing import Any

from kindling.loops import ONE_TO_ONE_KINDS, RecordStage, Stage
from kindling.preview import format_value
from kindling.sources import PREVIEW_RECORD_COUNT, SourcedRecords, Sources

# Their `__length_hint__` is exact.
_SIZED_ITERATOR_TYPES = {type(iter(sequence)) for sequence in ([], (), range(0), range(2**64))}


class RecordCounter:
    """Either `track` counts, without running Python code for each record, or a loop does and replaces `get_count`."""

    def __init__(self) -> None:
        self._count = 0
        self.sources: Sequence[Sources] | None = None
        self._remaining: Any = iter(())

    def get_count(self) -> int:
        return self._count - self._remaining.__length_hint__()

    def track(self, records: Iterable) -> Iterator:
        """Counts the records that are read from the result. The previous result must be exhausted."""
        self._count = self.get_count()
        self._remaining = iterator = iter(records)
        if type(iterator) is SourcedRecords:
            self.sources = iterator.sources
        if type(iterator) not in _SIZED_ITERATOR_TYPES:
            self._remaining = repeat(True, sys.maxsize)
            iterator = compress(iterator, chain(self._remaining, iter(self._increment_count, False)))
        self._count += self._remaining.__length_hint__()
        return iterator

    def _increment_count(self) -> bool:
        self._count += 1
        return True


class Trace:
    """The preview of one RDD's partition. `is_consuming` is whether its provenance rule is `consumed`."""

    __slots__ = ("_consumed_count", "_is_consuming", "counter", "input_counter", "is_previewing", "preview")
    counter: RecordCounter
    # Counts at the previous trace, or else at the start of the pipeline.
    input_counter: RecordCounter

    def __init__(self, is_previewing: bool, is_consuming: bool) -> None:
        self.is_previewing = is_previewing
        self.preview: list[tuple[str, Sources]] = []
        self._is_consuming = is_consuming
        self._consumed_count = 0

    def add_preview(self, record: Any) -> None:
        self.preview.append((format_value(record), self._find_sources()))
        self.is_previewing = len(self.preview) < PREVIEW_RECORD_COUNT

    def _find_sources(self) -> Sources:
        start, end = self._consumed_count, self.input_counter.get_count()
        self._consumed_count = end
        if self._is_consuming:
            if start == end and self.preview:
                return self.preview[-1][1]
            return Sources(list(range(start, end)[:PREVIEW_RECORD_COUNT]), end - start > PREVIEW_RECORD_COUNT)
        if self.counter is not self.input_counter and self.counter.sources is not None:
            return self.counter.sources[len(self.preview)]
        return Sources([end - 1])


def expand_traces(
    stages: Iterable[tuple[Stage | Trace, int]], input_counter: RecordCounter
) -> Iterator[tuple[Stage, int]]:
    """Replaces each `Trace` with stages. Traces share a counter if only one-to-one stages lie between them."""
    is_counted = True
    for stage, partition in stages:
        if not isinstance(stage, Trace):
            is_counted &= isinstance(stage, RecordStage) and stage.kind in ONE_TO_ONE_KINDS
            yield stage, partition
            continue
        stage.input_counter = input_counter
        if not is_counted:
            input_counter, is_counted = RecordCounter(), True
            yield RecordStage("count", input_counter), partition
        stage.counter = input_counter
        if stage.is_previewing:
            yield RecordStage("preview", stage), partition
