"""Encodes sort keys as values that the engine orders as Python would."""

import dataclasses
import datetime
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from numbers import Number
from operator import attrgetter
from typing import Any, NamedTuple

from kindling.equality import MAX_EXACT_INTEGER, are_primitive_keys
from kindling.sources import PREVIEW_RECORD_COUNT, SourcedRecords, Sources

_MAX_FLOAT = sys.float_info.max


class Tie(NamedTuple):
    """A record whose `encoded_key` is inexact. Python sorts records with equal encodings by `key`."""

    encoded_key: Any
    key: Any
    record: Any


def encode_sort_key(key: Any) -> tuple[Any, bool]:
    """Returns a number, a string or a list of encodings, and whether it distinguishes `key` from all other keys."""
    key_type = type(key)
    if key_type is str:
        # The engine compares UTF-16 units, and Python code points. UTF-8 bytes have Python's order.
        return (key if key.isascii() else key.encode("utf-8", "surrogatepass").decode("latin-1")), True
    if (
        (key_type is int and -MAX_EXACT_INTEGER <= key <= MAX_EXACT_INTEGER)
        or (key_type is float and -_MAX_FLOAT < key < _MAX_FLOAT)
        or key is None
    ):
        return key, True
    if key_type is bool:
        return int(key), True
    if key_type.__lt__ is tuple.__lt__ or key_type.__lt__ is list.__lt__:
        return _encode_elements(key)
    if key_type.__lt__ is str.__lt__:
        return encode_sort_key(str.__str__(key))
    if key_type.__lt__ is bytes.__lt__ or key_type is bytearray:
        return key.decode("latin-1"), True
    if issubclass(key_type, Number):
        return (float(max(-_MAX_FLOAT, min(key, _MAX_FLOAT))) if key == key else _MAX_FLOAT), False
    if isinstance(key, datetime.datetime):
        return encode_sort_key(key - datetime.datetime(1970, 1, 1, tzinfo=key.tzinfo and datetime.UTC))
    if key_type is datetime.date:
        return key.toordinal(), True
    if key_type is datetime.timedelta:
        return [key.days, key.seconds, key.microseconds], True
    if hasattr(key_type, "__dataclass_params__") and key.__dataclass_params__.order:
        return _encode_elements(getattr(key, field.name) for field in dataclasses.fields(key) if field.compare)
    return [], False


def _encode_elements(elements: Iterable) -> tuple[list, bool]:
    encoded_keys = []
    for element in elements:
        encoded_key, is_exact = encode_sort_key(element)
        encoded_keys.append(encoded_key)
        if not is_exact:
            return encoded_keys, False
    return encoded_keys, True


def encode_sort_keys(keys: Sequence, records: Sequence) -> tuple[Sequence, Sequence]:
    """Returns the encoded `keys`, and `records` with each wrapped in a `Tie` if its encoding is inexact."""
    if are_primitive_keys(keys):
        return keys, records
    encoded_keys = [encode_sort_key(key) for key in keys]
    rows = zip(encoded_keys, keys, records, strict=True)
    return [encoded_key for encoded_key, _ in encoded_keys], [
        x if is_exact else Tie(encoded_key, key, x) for (encoded_key, is_exact), key, x in rows
    ]


def sort_ties(records: Iterable, ascending: bool) -> Iterator:
    sources: list[Sources] = []

    def add_sources(order: Iterable[int]) -> None:
        """`order` has the index within its run of each record of the next run."""
        start = len(sources)
        sources.extend(Sources([start + index]) for index in islice(order, PREVIEW_RECORD_COUNT - start))

    def sort_run(run: Iterable[Tie]) -> Iterator:
        for _, group in groupby(run, attrgetter("encoded_key")):
            ties = list(group)
            order = sorted(range(len(ties)), key=[tie.key for tie in ties].__getitem__, reverse=not ascending)
            add_sources(order)
            yield from (ties[index].record for index in order)

    def generate_runs() -> Iterator[Iterable]:
        for record_type, run in groupby(records, type):
            if record_type is Tie:
                yield sort_run(run)
                continue
            for record in islice(run, PREVIEW_RECORD_COUNT - len(sources)):
                add_sources([0])
                yield [record]
            yield run

    return SourcedRecords.from_runs(generate_runs(), sources)
