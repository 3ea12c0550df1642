"""Formats records for traces without executing user code, so that tracing cannot change a result.

A record's class may override any method, attribute lookup or metaclass hook. This module therefore uses only `type`,
the methods of built-in base classes and the interpreter's own descriptors, and never `isinstance` or `getattr`.
"""

import datetime
import enum
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from types import GetSetDescriptorType, MemberDescriptorType, NoneType
from typing import Any

_MAX_LENGTH = 120
_MAX_DEPTH = 6
_MAX_ITEM_COUNT = 12
# Converting a larger integer to decimal takes quadratic time, and raises `ValueError` above a configurable limit.
_MAX_INTEGER_BITS = 2000

_SCALAR_TYPES = (NoneType, bool, int, float, complex)
_SEQUENCE_TYPES: tuple[tuple[Any, str, str], ...] = (
    (tuple, "(", ")"),
    (list, "[", "]"),
    (set, "{", "}"),
    (frozenset, "frozenset({", "})"),
    (deque, "deque([", "])"),
)

_get_class_name = vars(type)["__name__"].__get__
_get_class_attributes = vars(type)["__dict__"].__get__
_get_mro = vars(type)["__mro__"].__get__


def _is_instance_of(value: Any, module_name: str, class_name: str) -> bool:
    """Tests for exactly that class, without importing its module."""
    return module_name in sys.modules and type(value) is vars(sys.modules[module_name]).get(class_name)


def _get_group_values(value: Any) -> list | None:
    values = vars(value).get("data") if _is_instance_of(value, "pyspark.resultiterable", "ResultIterable") else None
    return values if type(values) is list else None


def format_value(value: Any) -> str:
    text = ""
    for token in [repr(value)] if _is_small_builtin(value, 2) else _generate_tokens(value, _MAX_DEPTH):
        text += token
        if len(text) > _MAX_LENGTH:
            return text[: _MAX_LENGTH - 3] + "..."
    return text


def _is_small_builtin(value: Any, depth: int) -> bool:
    """Whether `repr(value)` is cheap, calls no user code, and equals the text of `_generate_tokens`."""
    value_type = type(value)
    if value_type is tuple or value_type is list:
        return depth > 0 and len(value) <= _MAX_ITEM_COUNT and all(_is_small_builtin(x, depth - 1) for x in value)
    if value_type is str:
        return len(value) <= _MAX_LENGTH
    return value.bit_length() <= _MAX_INTEGER_BITS if value_type is int else value_type is float or value is None


def _format_scalar(value: Any) -> str | None:
    """Returns `None` if `value` is not of a type whose built-in `repr` is known to call no user code."""
    value_type = type(value)
    if issubclass(value_type, enum.Enum):
        name = dict(_get_fields(value)).get("_name_")
        if type(name) is str:
            return f"{_get_class_name(value_type)}.{name}"
    if issubclass(value_type, int) and int.bit_length(value) > _MAX_INTEGER_BITS:
        return f"<int of {int.bit_length(value)} bits>"
    base: Any
    for base in _SCALAR_TYPES:
        if issubclass(value_type, base):
            return base.__repr__(value)
    for base in (str, bytes, bytearray):
        if issubclass(value_type, base):
            return repr(base.__getitem__(value, slice(_MAX_LENGTH)))
    if value_type is datetime.datetime or value_type is datetime.time:
        has_builtin_zone = value.tzinfo is None or type(value.tzinfo) is datetime.timezone
        return repr(value if has_builtin_zone else value.replace(tzinfo=None))
    if value_type is datetime.date or value_type is datetime.timedelta or _is_instance_of(value, "decimal", "Decimal"):
        return repr(value)
    if value_type is range:
        bounds = (value.start, value.stop) if value.step == 1 else (value.start, value.stop, value.step)
        return f"range{format_value(bounds)}"
    if _is_instance_of(value, "fractions", "Fraction"):
        return f"Fraction{format_value((value.numerator, value.denominator))}"
    return None


def _get_fields(value: Any) -> Iterator[tuple[str, Any]]:
    """Yields the names and values in the instance dictionary and the slots of `value`."""
    has_read_dictionary = False
    for base in _get_mro(type(value)):
        attributes = _get_class_attributes(base)
        for name, descriptor in list(attributes.items()):
            is_member = type(descriptor) is MemberDescriptorType
            is_slot = is_member and "__slots__" in attributes
            is_dictionary = (is_member or type(descriptor) is GetSetDescriptorType) and name == "__dict__"
            if not (is_slot or (is_dictionary and not has_read_dictionary)):
                continue
            try:
                content = descriptor.__get__(value)
            except AttributeError, TypeError:
                # The slot is unset, or the descriptor was copied from an unrelated class.
                continue
            if is_slot:
                yield name, content
            elif issubclass(type(content), dict):
                has_read_dictionary = True
                yield from ((key, field) for key, field in dict.items(content) if type(key) is str)


def _get_tuple_field_names(value: Any) -> list[str]:
    """Returns the field names of a named tuple, and no names for any other tuple."""
    for base in _get_mro(type(value)):
        names = _get_class_attributes(base).get("_fields")
        if type(names) is tuple and len(names) == tuple.__len__(value) and all(type(name) is str for name in names):
            return list(names)
    return []


def _generate_tokens(value: Any, depth: int) -> Iterator[str]:
    """Yields the text lazily, so that the cost is bounded by `_MAX_LENGTH` and not by the size of `value`."""
    if (text := _format_scalar(value)) is not None:
        yield text
        return
    if (group := _get_group_values(value)) is not None:
        value = group
    prefix, entries, suffix = _describe_container(value, depth)
    yield prefix
    for index, (label, item) in enumerate(entries):
        yield ", " if index else ""
        if depth == 0 or index == _MAX_ITEM_COUNT:
            yield "..."
            break
        yield from label
        yield from _generate_tokens(item, depth - 1)
    yield suffix


def _describe_container(value: Any, depth: int) -> tuple[str, Iterable[tuple[Iterable[str], Any]], str]:
    """Returns the opening text, the label tokens and value of each entry, and the closing text."""
    value_type = type(value)
    class_name = _get_class_name(value_type)
    if issubclass(value_type, dict):
        return "{", ((_generate_key_tokens(key, depth - 1), item) for key, item in dict.items(value)), "}"
    if issubclass(value_type, tuple) and (names := _get_tuple_field_names(value)):
        fields = zip(names, tuple.__iter__(value), strict=True)
        return f"{class_name}(", (([name, "="], item) for name, item in fields), ")"
    for base, prefix, suffix in _SEQUENCE_TYPES:
        if issubclass(value_type, base):
            length = base.__len__(value)
            if length == 0 and base in (set, frozenset):
                return f"{base.__name__}(", (), ")"
            entries = (((), item) for item in base.__iter__(value))
            return prefix, entries, ",)" if base is tuple and length == 1 else suffix
    return f"{class_name}(", (([name, "="], item) for name, item in _get_fields(value)), ")"


def _generate_key_tokens(key: Any, depth: int) -> Iterator[str]:
    yield from _generate_tokens(key, depth)
    yield ": "
