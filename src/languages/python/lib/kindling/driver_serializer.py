"""Pickles what the driver sends to tasks."""

import pickle
from typing import Any

from kindling.pickling import pickle_value


class DriverSerializer:
    """Tracks a session's classes, so that data refers to them by id and only functions contain their definitions."""

    def __init__(self) -> None:
        # An ordered set. It is pickled with every function, since any record may refer to these classes.
        self._classes: dict[type, None] = {}

    def pickle_data(self, value: Any) -> bytes:
        data, pickler = pickle_value(value, self._classes)
        self._classes |= dict.fromkeys(pickler.classes)
        return pickle_value(value, self._classes)[0] if pickler.classes else data

    def pickle_functions(self, functions: object) -> tuple[bytes, list]:
        """Returns the pickle of `functions`, and the broadcasts that they refer to."""
        try:
            data, pickler = pickle_value((list(self._classes), functions))
        except (TypeError, RuntimeError) as error:
            raise pickle.PicklingError(f"Could not serialize object: {type(error).__name__}: {error}") from error
        if self._classes.keys() >= set(pickler.classes):
            return data, list(pickler.broadcasts.items())
        self._classes |= dict.fromkeys(pickler.classes)
        return self.pickle_functions(functions)
