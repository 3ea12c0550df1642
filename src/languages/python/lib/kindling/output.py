"""A program's standard output."""

import io
from collections.abc import Callable


class LineWriter(io.TextIOBase):
    """A standard output that passes complete lines to `print_line`."""

    encoding = "utf-8"

    def __init__(self, print_line: Callable[[str], None]) -> None:
        self._print_line = print_line
        self._partial_line = ""

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        lines, newline, self._partial_line = (self._partial_line + text).rpartition("\n")
        if newline:
            self._print_line(lines)
        return len(text)

    def flush_partial_line(self) -> None:
        if self._partial_line:
            self.write("\n")
