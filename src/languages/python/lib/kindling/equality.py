"""Encodes group keys. Two encodings are equal in the engine if and only if the keys are equal in Python."""

import datetime
import math
from collections.abc import Sequence
from numbers import Number
from types import FunctionType
from typing import Any

MAX_EXACT_INTEGER = 2**53
# The encoding of a key that only its own `__eq__` can compare. No other encoding is a boolean.
UNENCODABLE_KEY = False


def are_primitive_keys(keys: Sequence) -> bool:
    """Whether the engine compares and orders all `keys` correctly without encoding."""
    key_types = set(map(type, keys))
    if key_types == {str}:
        return all(map(str.isascii, keys))
    if key_types == {tuple}:
        return len(set(map(len, keys))) == 1 and all(map(are_primitive_keys, zip(*keys, strict=True)))
    return key_types <= {int, float} and all(map(float(MAX_EXACT_INTEGER).__ge__, map(abs, keys)))


def encode_group_keys(keys: Sequence) -> Sequence:
    return keys if are_primitive_keys(keys) else [encode_group_key(key) for key in keys]


def encode_group_key(key: Any) -> Any:
    key_type = type(key)
    if key is None or key_type.__eq__ is str.__eq__:
        return key
    if key_type.__eq__ is tuple.__eq__:
        elements = [encode_group_key(element) for element in key]
        return UNENCODABLE_KEY if any(element is UNENCODABLE_KEY for element in elements) else elements
    if key_type is bytes:
        return {"bytes": key.hex()}
    if key_type is datetime.date:
        return {"day": key.toordinal()}
    has_own_equality = isinstance(key_type.__eq__, FunctionType) and key_type.__module__ != "fractions"
    return _encode_number(key) if isinstance(key, Number) and not has_own_equality else UNENCODABLE_KEY


def _encode_number(number: Any) -> Any:
    if isinstance(number, complex):
        return UNENCODABLE_KEY if number.imag else _encode_number(number.real)
    if number != number or abs(number) == math.inf:
        return UNENCODABLE_KEY
    if abs(number) <= MAX_EXACT_INTEGER and float(number) == number:
        return float(number)
    return {"ratio": "{:x}/{:x}".format(*number.as_integer_ratio())}
