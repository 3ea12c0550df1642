"""The wire formats of record chunks between Python and the engine. `task-runtime.ts` is the counterpart."""

import json
import pickle
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, islice
from typing import Any, NamedTuple

from kindling.fragments import pickle_fragments
from kindling.pickling import KnownClasses, pickle_value
from kindling.sources import PREVIEW_RECORD_COUNT, CombinedPairs, Sources

_VALUES_PER_CHUNK = 2048
_BATCH_BYTES = 2**16
_MAX_COLUMN_LENGTH = 2**18
_SAME_INDEX_SOURCES = [Sources([index]) for index in range(PREVIEW_RECORD_COUNT)]


class Writer(NamedTuple):
    """`write` yields chunks, and `format` tells the task runtime how to decode them."""

    format: str
    write: Callable[[Iterator, KnownClasses], Iterator]


def read_chunk(kind: str, *parts: Any) -> Iterable:
    """Decodes the records of one chunk from the engine."""
    if kind == "lines":
        return str(parts[0], "utf-8").split("\n")
    if kind == "file":
        path, content = parts
        return [(path, content if isinstance(content, str) else bytes(content))]
    if kind == "paired":
        return [tuple(map(pickle.loads, parts))]
    return pickle.loads(parts[0])


def _encode_json(value: Any) -> bytes:
    # Pyodide converts bytes far faster than strings.
    return json.dumps(value, separators=(",", ":"), check_circular=False).encode()


def _adjust_batch_size(batch_size: int, written_bytes: int, target_bytes: int) -> int:
    """Returns the next batch's record count, given that `batch_size` records took `written_bytes`."""
    return (
        max(batch_size // 2, 1)
        if written_bytes > 8 * target_bytes
        else batch_size * 2
        if written_bytes < target_bytes
        else batch_size
    )


def _pickle_batches(records: Iterator, known_classes: KnownClasses) -> Iterator:
    # The first batches have one record each, so that `take` computes little. A trace of a union of cached RDDs, which
    # sees only their batches, relies on it to find the source of each previewed record.
    batch_size, batch_count = 1, 0
    while batch := list(islice(records, batch_size)):
        data = pickle_value(batch, known_classes)[0]
        yield data
        batch_count += 1
        batch_size = (
            _adjust_batch_size(batch_size, len(data), _BATCH_BYTES) if batch_count > PREVIEW_RECORD_COUNT else 1
        )


def create_column_writer(
    format: str, split_columns: Callable[[list], tuple[Sequence, Sequence[Sequence]]], chunk_bytes: int = _BATCH_BYTES
) -> Writer:
    """`split_columns` splits a batch into key columns, sent as JSON, and opaque payload columns, sent as pickles.

    A chunk also has its record count. The first has the sources of the previewed records, which it must not reorder.
    """

    def write(records: Iterator, known_classes: KnownClasses) -> Iterator:
        batch_size = 2 * PREVIEW_RECORD_COUNT
        sources = records.sources if isinstance(records, CombinedPairs) else _SAME_INDEX_SOURCES
        while batch := list(islice(records, batch_size)):
            key_columns, payload_columns = split_columns(batch)
            fragments = [fragment for column in payload_columns for fragment in pickle_fragments(column, known_classes)]
            text, data = _encode_json([key_columns, len(batch), sources[: len(batch)]]), b"".join(fragments)
            yield [text, data, array("i", map(len, fragments))]
            sources = ()
            batch_size = min(_adjust_batch_size(batch_size, len(text) + len(data), chunk_bytes), _MAX_COLUMN_LENGTH)

    return Writer(format, write)


RECORDS = Writer("pickles", _pickle_batches)
# For pickle files: classes are pickled by value, so that another program can read them.
STANDALONE = Writer("pickles", lambda records, _known_classes: _pickle_batches(records, ()))
PREBATCHED = Writer(
    "pickles", lambda batches, known_classes: (pickle_value(batch, known_classes)[0] for batch in batches)
)
# For pairs of a partition index and a record.
PARTITIONED = create_column_writer(
    "labeled", lambda pairs: ([partition for partition, _ in pairs], [[record for _, record in pairs]])
)
VALUES = Writer(
    "values", lambda values, _known_classes: map(_encode_json, batched(values, _VALUES_PER_CHUNK, strict=False))
)
EACH_VALUE = Writer("values", lambda values, _known_classes: (_encode_json([value]) for value in values))
