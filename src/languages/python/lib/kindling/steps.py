"""Python stages as one step of the engine's plan."""

from collections.abc import Sequence

from pyodide.ffi import JsProxy

from kindling import session, wire
from kindling.loops import Stage


class Step:
    """`input_format` and `writer` set the record formats at the boundaries with the engine's own steps."""

    def __init__(self, *stages: Stage, input_format: str = "records", writer: wire.Writer = wire.RECORDS) -> None:
        self.has_stages = bool(stages)
        self.functions = (stages, writer.write)
        self.handle = session.get_current_session().call("createStep", input_format, writer.format)

    def serialize(self) -> Step:
        """Pickles the functions that later jobs run, with the current values of their captured variables."""
        assign_snapshot([self], take_snapshot([self]))
        return self


def take_snapshot(steps: Sequence[Step]) -> JsProxy:
    """Pickles the steps' functions together, so that they share their variables, as a pipeline does in PySpark."""
    driver = session.get_current_session()
    return driver.call("createSnapshot", *driver.serializer.pickle_functions([step.functions for step in steps]))


def assign_snapshot(steps: Sequence[Step], snapshot: JsProxy) -> None:
    session.get_current_session().call("assignSnapshot", [step.handle for step in steps], snapshot)
