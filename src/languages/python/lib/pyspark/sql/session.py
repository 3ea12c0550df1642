"""`SparkSession`, only as an entry point to the `SparkContext`."""

from typing import Any, Self

from kindling import session, unsupported

from pyspark.conf import SparkConf
from pyspark.core.context import SparkContext


class Builder:
    def __init__(self) -> None:
        self._conf = SparkConf()

    def __get__(self, _instance: Any, _owner: type) -> Builder:
        return Builder()

    def config(
        self, key: str | None = None, value: Any = None, conf: SparkConf | None = None, *, map: dict | None = None
    ) -> Self:
        pairs = conf.getAll() if conf else map.items() if map else [(key, value)] if key else []
        self._conf.setAll(
            (name, str(setting).lower() if isinstance(setting, bool) else setting) for name, setting in pairs
        )
        return self

    def master(self, master: str) -> Self:
        return self.config("spark.master", master)

    def appName(self, name: str) -> Self:
        return self.config("spark.app.name", name)

    def enableHiveSupport(self) -> Self:
        return self

    def getOrCreate(self) -> SparkSession:
        context = SparkContext.getOrCreate(self._conf)
        active = SparkSession.getActiveSession()
        return active if active and active.sparkContext is context else SparkSession(context)


class SparkSession:
    builder = Builder()
    version = SparkContext.version

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext = self._sc = sparkContext
        self.conf = sparkContext.getConf()
        session.get_current_session().spark = self

    @classmethod
    def create_predefined(cls) -> Self:
        """Creates the predefined `spark`, whose context is replaced by one that the program configures."""
        context = SparkContext()
        context._is_predefined = True
        return cls(context)

    @staticmethod
    def getActiveSession() -> SparkSession | None:
        active = session.get_current_session().spark
        return active if active and active.sparkContext is session.get_current_session().context else None

    @classmethod
    def active(cls) -> SparkSession:
        if active_session := cls.getActiveSession():
            return active_session
        raise RuntimeError("No SparkSession is active. Create one with SparkSession.builder.getOrCreate().")

    def newSession(self) -> SparkSession:
        return SparkSession(self.sparkContext)

    def stop(self) -> None:
        self.sparkContext.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        unsupported.refuse(f"spark.{name}")
