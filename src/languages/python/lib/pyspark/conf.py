from collections.abc import Iterable
from typing import Any, Self


class SparkConf:
    """Any setting is accepted. Kindling acts on `spark.master` and `spark.default.parallelism`."""

    def __init__(self, loadDefaults: bool = True) -> None:
        self._settings: dict[str, str] = {}

    def set(self, key: str, value: Any) -> Self:
        self._settings[key] = str(value)
        return self

    def setIfMissing(self, key: str, value: Any) -> Self:
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, Any]]) -> Self:
        for key, value in pairs:
            self.set(key, value)
        return self

    def setMaster(self, value: str) -> Self:
        return self.set("spark.master", value)

    def setAppName(self, value: str) -> Self:
        return self.set("spark.app.name", value)

    def setSparkHome(self, value: str) -> Self:
        return self.set("spark.home", value)

    def setExecutorEnv(self, key: str | None = None, value: str | None = None, pairs: Iterable | None = None) -> Self:
        return self.setAll((f"spark.executorEnv.{name}", text) for name, text in pairs or [(key, value)])

    def get[T](self, key: str, defaultValue: T = None) -> str | T:
        return self._settings.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._settings.items())

    def contains(self, key: str) -> bool:
        return key in self._settings

    def toDebugString(self) -> str:
        return "\n".join(f"{key}={value}" for key, value in self._settings.items())
