from collections.abc import Iterator


class ResultIterable:
    """The values of one key."""

    def __init__(self, data: list) -> None:
        self.data, self.index, self.maxindex = data, 0, len(data)

    def __iter__(self) -> Iterator:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)
