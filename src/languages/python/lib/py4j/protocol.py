from collections.abc import Sequence


class Py4JError(Exception):
    pass


class Py4JJavaError(Py4JError):
    """A job failed. `code` is the engine's name for the fault, and `frames` are those of the task."""

    def __init__(self, message: str, code: str | None = None, frames: Sequence = ()) -> None:
        super().__init__(message)
        self.errmsg = self.java_exception = message
        self.code = code
        self.frames = frames
