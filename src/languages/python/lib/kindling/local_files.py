"""Presents the file store and the interpreter's in-memory file system to the driver as one file system.

A local file is uploaded when an RDD reads it, and a stored file is downloaded when Python accesses it.
"""

import builtins
import contextlib
import contextvars
import functools
import glob
import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pyodide.ffi import can_run_sync

# Sentinel modification times, which any write by the program replaces. An unfetched file is an empty placeholder.
_UNFETCHED_MTIME_NS, _SYNCED_MTIME_NS = 0, 10**9
_SYSTEM_DIRECTORIES = ("/lib/", "/dev/", "/proc/", "/kindling/")


class LocalFiles:
    def __init__(self, call_engine: Callable[..., Any]) -> None:
        # A new context, since the program that ran last may still be the current one.
        self.working_directory = contextvars.Context().run(tempfile.mkdtemp)
        self._call_engine = call_engine
        self._are_hooks_disabled = False
        self._synced_paths: set[Path] = set()

    def to_store_path(self, patterns: str) -> str:
        """Converts comma-separated `patterns` to paths of the store, whose root is the working directory."""
        working_directory = re.escape(self.working_directory)
        return ",".join(
            re.sub(rf"^(file:(//)?)?{working_directory}(/|$)", "./", pattern) for pattern in patterns.split(",")
        )

    def upload_files(self, patterns: str) -> None:
        with self._disable_hooks():
            for pattern in patterns.split(","):
                for match in map(Path, glob.glob(re.sub(r"^file:(//)?", "", pattern))):
                    for file in match.iterdir() if match.is_dir() else [match]:
                        if file.is_file() and file.stat().st_mtime_ns > _SYNCED_MTIME_NS:
                            self._call_engine("writeFile", self.to_store_path(str(file)), file.read_bytes())
                            self._mark_synced(file)

    def fetch(self, path: str) -> None:
        """Downloads the stored file at `path`, or creates placeholders for the files in that directory."""
        if self._are_hooks_disabled or not self._is_stored(path):
            return
        with self._disable_hooks():
            name = self.to_store_path(path)
            for store_path in self._call_engine("listFiles", name):
                file = Path("/" if os.path.isabs(name) else self.working_directory, store_path)
                if not file.exists():
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.touch()
                    os.utime(file, ns=(_UNFETCHED_MTIME_NS, _UNFETCHED_MTIME_NS))
                if (
                    file == Path(self.working_directory, path)
                    and file not in self._synced_paths
                    and file.stat().st_mtime_ns <= _SYNCED_MTIME_NS
                ):
                    file.write_bytes(self._call_engine("readFile", store_path).to_bytes())
                    self._mark_synced(file)

    def remove(self, path: str) -> None:
        self.fetch(path)
        if self._is_stored(path) and os.path.normpath(self.to_store_path(path)).strip("./"):
            self._call_engine("removeFile", self.to_store_path(path))
            self._synced_paths.clear()

    def _is_stored(self, path: str) -> bool:
        """The store has no working directory, so after `os.chdir` a relative path is only local."""
        if os.path.normpath(self.to_store_path(path)).startswith(".."):
            return False
        return (
            not path.startswith(_SYSTEM_DIRECTORIES) if os.path.isabs(path) else os.getcwd() == self.working_directory
        )

    def _mark_synced(self, file: Path) -> None:
        os.utime(file, ns=(_SYNCED_MTIME_NS, _SYNCED_MTIME_NS))
        self._synced_paths.add(file.absolute())

    @contextlib.contextmanager
    def _disable_hooks(self) -> Iterator[None]:
        self._are_hooks_disabled = True
        try:
            yield
        finally:
            self._are_hooks_disabled = False


def install_file_hooks(get_local_files: Callable[[], LocalFiles | None]) -> None:
    """Wraps the standard library's file functions, so that each first passes its path to the current `LocalFiles`."""

    def wrap_function(function: Callable, hook: Callable[[LocalFiles, str], None]) -> Callable:
        @functools.wraps(function)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            path, files = next(iter(arguments), options.get("path", options.get("file", "."))), get_local_files()
            if files and isinstance(path, str | Path) and path and options.get("dir_fd") is None and can_run_sync():
                hook(files, str(path))
            return function(*arguments, **options)

        return wrapper

    builtins.open = io.open = wrap_function(io.open, LocalFiles.fetch)
    shutil.rmtree = wrap_function(shutil.rmtree, LocalFiles.remove)
    for name in ("stat", "lstat", "listdir", "scandir", "rename", "replace"):
        setattr(os, name, wrap_function(getattr(os, name), LocalFiles.fetch))
    for name in ("remove", "unlink"):
        setattr(os, name, wrap_function(getattr(os, name), _remove_file))


def _remove_file(files: LocalFiles, path: str) -> None:
    if os.path.isfile(path):
        files.remove(path)
