"""The driver's state for one program, and its blocking calls to the engine."""

import contextvars
import functools
import os
import pickle
import sys
import types
from collections.abc import Callable
from typing import Any

from pyodide.ffi import JsProxy, run_sync, to_js

from kindling.driver_serializer import DriverSerializer
from kindling.engine_errors import convert_error
from kindling.hashing import hash64
from kindling.local_files import LocalFiles, install_file_hooks
from kindling.output import LineWriter
from kindling.tracebacks import Sources

_current: contextvars.ContextVar[Session] = contextvars.ContextVar("session")


def get_current_session() -> Session:
    session = _current.get(None)
    if session is None:
        raise RuntimeError("A SparkContext can only be created or used in the driver, and this code runs in a task.")
    return session


@functools.cache
def _install_file_hooks_once() -> None:
    install_file_hooks(lambda: getattr(_current.get(None), "files", None))


class Session:
    """The variables and contexts of one program, or of a shell. Several may share an interpreter."""

    def __init__(self, bridge: JsProxy, print_line: Callable[[str], None]) -> None:
        self.bridge = bridge
        self.context: Any = None
        self.spark: Any = None
        self.accumulators: dict[str, Any] = {}
        self.serializer = DriverSerializer()
        self.files = LocalFiles(self.call)
        self.main_module = types.ModuleType("__main__")
        vars(self.main_module)["hash"] = hash64
        self.output = LineWriter(print_line)
        self.sources: Sources = {}
        self._filename = ""

    def activate(self, filename: str) -> None:
        """Makes this the current session, about to evaluate the source named `filename`."""
        self._filename = filename
        _current.set(self)
        _install_file_hooks_once()
        sys.modules["__main__"] = self.main_module
        sys.stdout = sys.stderr = self.output
        sys.argv = [filename]
        os.chdir(self.files.working_directory)

    def call(self, method: str, *arguments: Any) -> Any:
        """Calls `method` of the bridge. If that returns a promise, blocks until it settles."""
        frame = sys._getframe()
        while frame and frame.f_code.co_filename != self._filename:
            frame = frame.f_back
        self.bridge.line = frame and frame.f_lineno
        result = self.bridge.call(method, to_js(arguments))
        if hasattr(result, "then"):
            result = self._await_promise(result)
        if hasattr(result, "error"):
            raise KeyboardInterrupt() if self.bridge.isAborted else convert_error(result.error.to_py(), self.sources)
        return result.value

    def _await_promise(self, promise: JsProxy) -> Any:
        streams, directory = (sys.stdout, sys.stderr), os.getcwd()
        try:
            return run_sync(promise)
        finally:
            # Another program may have run meanwhile.
            sys.modules["__main__"] = self.main_module
            sys.stdout, sys.stderr = streams
            os.chdir(directory)
            for update in self.bridge.takeAccumulatorUpdates():
                for key, amount in pickle.loads(update.to_bytes()).items():
                    self.accumulators[key].add(amount)
