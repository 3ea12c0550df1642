"""The parts of Spark that Kindling lacks. Importing one succeeds, since unused imports are common. Using it fails."""

import functools
import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

_PACKAGES = (
    "pyspark.sql.",
    "pyspark.streaming.",
    "pyspark.ml.",
    "pyspark.mllib.",
    "pyspark.pandas.",
    "pyspark.errors.",
)


def refuse(name: str) -> NoReturn:
    raise NotImplementedError(
        f"{name} is not available: DataFrames, SQL, streaming and MLlib are not part of Kindling, "
        "which runs Spark's RDD API. Start from sc.parallelize or sc.textFile."
    )


@functools.cache
def create_placeholder(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    if name.endswith(("Exception", "Error")):
        # Nothing raises it, but an `except` clause takes only a class.
        return type(name, (Exception,), {})

    class Placeholder:
        def __call__(self, *_arguments: Any, **_options: Any) -> NoReturn:
            refuse(name)

        def __getattr__(self, attribute: str) -> NoReturn:
            refuse(f"{name}.{attribute}")

    return Placeholder()


class _Finder(Loader):
    def find_spec(self, name: str, *_arguments: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if f"{name}.".startswith(_PACKAGES) else None

    def exec_module(self, module: ModuleType) -> None:
        module.__getattr__ = create_placeholder


def install_import_hook() -> None:
    sys.meta_path.append(_Finder())
