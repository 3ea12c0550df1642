"""Pickles values as fragments, which the task runtime concatenates in any order into one pickle."""

import io
import itertools
import pickle
from collections.abc import Sequence
from typing import Any, NoReturn

from kindling.pickling import PROTOCOL, KnownClasses, Pickler

# Its five bytes all differ, so a match in a pickle cannot overlap another.
_SEPARATOR = 0x1E7F1D1C
_PICKLED_SEPARATOR = pickle.dumps(_SEPARATOR, PROTOCOL)[2:-1]


class _PrimitivePickler(pickle.Pickler):
    """Accepts only numbers, strings and the built-in containers of those."""

    def reducer_override(self, obj: Any) -> NoReturn:
        raise ValueError("not a primitive value")


def pickle_fragments(values: Sequence, known_classes: KnownClasses) -> list[bytes]:
    """Pickles each of `values` without the PROTO and STOP opcodes, so that the results can be concatenated."""
    return _pickle_primitive_fragments(values) or _pickle_fragments_individually(values, known_classes)


def _pickle_primitive_fragments(values: Sequence) -> list[bytes] | None:
    """Splits one pickle of all `values`. It has no memo, so no fragment refers to another."""
    interleaved: list = [_SEPARATOR] * (2 * len(values) + 1)
    interleaved[1::2] = values
    file = io.BytesIO()
    pickler = _PrimitivePickler(file, PROTOCOL)
    pickler.fast = True
    try:
        pickler.dump(tuple(interleaved))
    except ValueError:
        return None
    fragments = file.getvalue().split(_PICKLED_SEPARATOR)[1:-1]
    return fragments if len(fragments) == len(values) else None


def _pickle_fragments_individually(values: Sequence, known_classes: KnownClasses) -> list[bytes]:
    file, end_offsets = io.BytesIO(), [0]
    pickler = Pickler(file, known_classes)
    for value in values:
        pickler.dump(value)
        pickler.clear_memo()
        end_offsets.append(file.tell())
    data = file.getvalue()
    return [data[start + 2 : end - 1] for start, end in itertools.pairwise(end_offsets)]
