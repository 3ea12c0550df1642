"""The hashes of 64-bit CPython with PYTHONHASHSEED=0, which decide PySpark's partitions. Pyodide's have 32 bits."""

import _imp
import datetime
import enum
import math
from array import array
from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from numbers import Number
from types import FunctionType
from typing import Any, NamedTuple, cast

_MODULUS = 2**61 - 1
_UINT64_MASK = 2**64 - 1
_XX_PRIMES = (11400714785074694791, 14029467366897019727, 2870177450012600261)


def _to_signed_hash(word: int) -> int:
    value = word - 2**64 if word >> 63 else word
    return -2 if value == -1 else value


def _hash_bytes(data: bytes) -> int:
    return int.from_bytes(_imp.source_hash(0, data), "little", signed=True) if data else 0


def _hash_string(text: str) -> int:
    if text.isascii():
        return _hash_bytes(text.encode())
    max_character = max(text)
    encoding = "latin-1" if max_character <= "\xff" else "utf-16-le" if max_character <= "\uffff" else "utf-32-le"
    return _hash_bytes(text.encode(encoding, "surrogatepass"))


def _hash_number(number: Any) -> int:
    if not isinstance(number, int) and not math.isfinite(number):
        return 0 if math.isnan(number) else hash(number)
    numerator, denominator = number.as_integer_ratio()
    magnitude = abs(numerator) * pow(denominator, -1, _MODULUS) % _MODULUS
    return _to_signed_hash((magnitude if numerator >= 0 else -magnitude) & _UINT64_MASK)


def _hash_tuple(elements: tuple) -> int:
    prime1, prime2, prime5 = _XX_PRIMES
    state = prime5
    for element in elements:
        state = (state + hash64(element) * prime2) & _UINT64_MASK
        state = ((state << 31 | state >> 33) & _UINT64_MASK) * prime1 & _UINT64_MASK
    return _to_signed_hash((state + (len(elements) ^ prime5 ^ 3527539)) & _UINT64_MASK)


def _hash_frozenset(members: frozenset) -> int:
    state = (len(members) + 1) * 1927868237
    for word in (hash64(member) & _UINT64_MASK for member in members):
        state ^= (word ^ 89869747 ^ word << 16) * 3644798167 & _UINT64_MASK
    state ^= state >> 11 ^ state >> 25
    return _to_signed_hash((state * 69069 + 907133923) & _UINT64_MASK)


def hash64(value: Hashable) -> int:
    """Replaces the built-in `hash` in a program."""
    method = type(value).__hash__
    if isinstance(value, enum.Enum) and method is enum.Enum.__hash__:
        return _hash_string(value._name_)
    if isinstance(method, FunctionType) and not isinstance(value, Number):
        result = method(value)
        return result if -(2**63) <= result < 2**63 else _hash_number(result)
    if isinstance(value, str):
        return _hash_string(value)
    if isinstance(value, Number) and hasattr(value, "as_integer_ratio"):
        return _hash_number(value)
    if isinstance(value, bytes):
        return _hash_bytes(value)
    if isinstance(value, tuple):
        return _hash_tuple(value)
    if isinstance(value, frozenset):
        return _hash_frozenset(value)
    if isinstance(value, datetime.timedelta):
        return _hash_tuple((value.days, value.seconds, value.microseconds))
    if isinstance(value, datetime.datetime) and value.tzinfo:
        return hash64(value - datetime.datetime.min.replace(tzinfo=datetime.UTC) + datetime.timedelta(1))
    if isinstance(value, datetime.date) or (isinstance(value, datetime.time) and not value.tzinfo):
        return _hash_bytes(cast(bytes, value.__reduce__()[1][0]))
    return 0xFCA86420 if value is None else hash(value)


def portable_hash(key: Hashable) -> int:
    """PySpark's default `partitionFunc`."""
    if type(key) is int and 0 <= key < _MODULUS:
        return key
    if type(key) is str:
        return _hash_bytes(key.encode()) if key.isascii() else _hash_string(key)
    if key is None:
        return 0
    if not isinstance(key, tuple):
        return hash64(key)
    state = 0x345678
    for element in key:
        state = (state ^ portable_hash(element)) * 1000003 & (2**63 - 1)
    return state ^ len(key)


class Partitioner(NamedTuple):
    numPartitions: int
    partitionFunc: Callable[[Any], int]

    def __call__(self, key: Any) -> int:
        return self.partitionFunc(key) % self.numPartitions

    def get_partitions(self, keys: Sequence) -> list[int]:
        """Returns the partition of each key. ASCII strings are hashed without a Python call per key."""
        partition_count, partition_function = self
        if partition_function is not portable_hash or set(map(type, keys)) != {str} or not all(map(str.isascii, keys)):
            return [partition_function(key) % partition_count for key in keys]
        hashes = array("q", b"".join(map(_imp.source_hash, repeat(0), map(str.encode, keys))))
        return [word % partition_count if key else 0 for key, word in zip(keys, hashes, strict=True)]
