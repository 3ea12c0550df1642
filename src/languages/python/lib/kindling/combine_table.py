"""The table of a map-side combine, which also finds the sources of its first keys."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from kindling.sources import PREVIEW_RECORD_COUNT, Sources


@dataclass(slots=True)
class _HeadEntry:
    total: Any
    indexes: list[int] = field(default_factory=list)
    is_moved: bool = False


class CombineTable:
    """The first `PREVIEW_RECORD_COUNT` pairs are combined in `head`, and a key moves to `totals` at its next pair.

    A loop therefore needs to call `add_head_pair` only for a key that is not in `totals`.
    """

    def __init__(self, merge: Callable, create: Callable | None) -> None:
        self.totals: dict = {}
        self.head: dict[Any, _HeadEntry] = {}
        self.remaining_head_count = PREVIEW_RECORD_COUNT
        self.sources: list[Sources] = []
        self._merge, self._create = merge, create

    def add_head_pair(self, key: Any, value: Any) -> None:
        """Requires that `remaining_head_count` is positive, or that `key` is in `head` and not in `totals`."""
        if (entry := self.head.get(key)) is None:
            entry = self.head[key] = _HeadEntry(value if self._create is None else self._create(value))
        else:
            entry.total = self._merge(entry.total, value)
        if self.remaining_head_count == 0:
            self.totals[key], entry.is_moved = entry.total, True
            return
        entry.indexes.append(PREVIEW_RECORD_COUNT - self.remaining_head_count)
        self.remaining_head_count -= 1

    def add_counts(self, counts: dict) -> None:
        """Takes `counts` as the empty `totals`, for a combine that adds."""
        self.totals = counts
        for key in self.head:
            if key in counts:
                self.add_head_pair(key, counts[key])

    def drain_pairs(self) -> Iterator[Iterable[tuple[Any, Any]]]:
        """Yields runs of pairs, with the keys in order of first occurrence, and then empties the table."""
        entries = self.head.items()
        self.sources += [Sources(entry.indexes, entry.is_moved) for _, entry in entries]
        yield [(key, self.totals.pop(key) if entry.is_moved else entry.total) for key, entry in entries]
        yield self.totals.items()
        self.head.clear()
        self.totals.clear()
