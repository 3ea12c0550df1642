import uuid
from typing import Any

from kindling import session, task
from py4j.protocol import Py4JJavaError


class Broadcast[T]:
    """A read-only value that is sent to each worker once. Create one with `sc.broadcast`."""

    def __init__(self, value: T) -> None:
        self.id = uuid.uuid4().hex
        driver = session.get_current_session()
        self.handle = driver.call("createBroadcast", driver.serializer.pickle_data(value))
        self._value = value

    @property
    def value(self) -> T:
        try:
            return self._value
        except AttributeError:
            if task.current_task is None:
                raise Py4JJavaError("This broadcast was destroyed.", "BROADCAST_DESTROYED") from None
        self._value = task.current_task.get_broadcast_value(self.id)
        return self._value

    def unpersist(self, blocking: bool = False) -> None:
        session.get_current_session().call("releaseBroadcast", self.handle, "unpersist")

    def destroy(self, blocking: bool = False) -> None:
        session.get_current_session().call("releaseBroadcast", self.handle, "destroy")
        vars(self).pop("_value", None)

    def __getstate__(self) -> dict[str, Any]:
        return {"id": self.id, "handle": None}
