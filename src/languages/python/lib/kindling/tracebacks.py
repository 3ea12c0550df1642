"""Formats tracebacks that show only a program's own frames."""

import traceback

type Frame = tuple[str, int, str]
# A program's source lines by file name.
type Sources = dict[str, list[str]]


def get_frames(error: BaseException) -> list[Frame]:
    entries = traceback.walk_tb(error.__traceback__)
    return [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in entries]


def format_summary(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).rstrip()


def format_traceback(frames: list[Frame], summary: str, sources: Sources) -> str:
    """Formats a traceback of the `frames` whose files are in `sources`."""
    program_frames = [(file, line, name, sources[file][line - 1]) for file, line, name in frames if file in sources]
    heading = "Traceback (most recent call last):\n" if program_frames else ""
    return heading + "".join(traceback.format_list(program_frames)) + summary
