"""Says which input records a stage's first output records came from, where their order does not show it."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self, cast

PREVIEW_RECORD_COUNT = 8


class Sources(NamedTuple):
    """The indexes of a record's sources in a stage's input, and whether it has others."""

    indexes: Sequence[int]
    has_more: bool = False


class SourcedRecords(chain):
    """An iterator. Before it yields one of its first `PREVIEW_RECORD_COUNT` records, `sources` has an entry for it."""

    sources: Sequence[Sources]

    @classmethod
    def from_runs(cls, runs: Iterable[Iterable], sources: Sequence[Sources]) -> Self:
        records = cast(Self, cls.from_iterable(runs))
        records.sources = sources
        return records


class CombinedPairs(SourcedRecords):
    """The output of a combine. It has `sources` only for the keys of its first `PREVIEW_RECORD_COUNT` input pairs."""
