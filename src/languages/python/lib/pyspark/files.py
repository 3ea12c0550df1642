from typing import NoReturn


class SparkFiles:
    """Importable, since unused imports of it are common. Its methods raise `NotImplementedError`."""

    @classmethod
    def get(cls, filename: str = "") -> NoReturn:
        raise NotImplementedError("Tasks in Kindling see no files. Read the file in the driver, and use sc.broadcast.")

    getRootDirectory = get
