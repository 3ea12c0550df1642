"""Runs the Python steps of a task, in a task worker."""

import gc
import json
import pickle
import sys
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from pyodide.ffi import JsProxy, to_js

from kindling import loops, wire
from kindling.output import LineWriter
from kindling.pickling import pickle_value
from kindling.tracebacks import format_summary, get_frames
from kindling.tracing import RecordCounter, Trace, expand_traces

_BROADCAST_CACHE_SIZE = 8
# A batch is many young objects that all survive, which the default threshold would scan repeatedly.
_GC_THRESHOLD = 100_000

_broadcast_values: dict[str, Any] = {}
current_task: Task | None = None


def get_current_task() -> Task:
    if current_task is None:
        raise RuntimeError("This can only be used in a task.")
    return current_task


class Task:
    def __init__(self, context: JsProxy, print_line: Callable[[str], None]) -> None:
        global current_task
        current_task = self
        self.context = context
        self.accumulators: dict[str, Any] = {}
        self.key_ids: dict[Any, dict] = {}
        self._broadcasts: dict[str, JsProxy] = {}
        self._classes: set[type] = set()
        self._traces: dict[int, Trace] = {}
        self._pipelines: list[Iterator] = []
        self._output = sys.stdout = sys.stderr = LineWriter(print_line)
        gc.set_threshold(_GC_THRESHOLD)

    def open_pipeline(self, steps: JsProxy, read_chunk: Callable[[], JsProxy | None]) -> int:
        """Fuses adjacent `steps` into one lazy pipeline, and returns its index."""
        self._pipelines.append(self._run_pipeline(steps, read_chunk))
        return len(self._pipelines) - 1

    def next_chunk(self, pipeline_index: int) -> JsProxy:
        """Returns the pipeline's next chunk (`None` at its end), and the error if it raised one."""
        try:
            return to_js([next(self._pipelines[pipeline_index], None), None])
        except BaseException as error:
            self._output.flush_partial_line()
            return to_js([None, [format_summary(error), json.dumps(get_frames(error))]])

    def finish(self) -> JsProxy | None:
        """Returns the task's pickled accumulator updates."""
        self._output.flush_partial_line()
        totals = {key: accumulator._value for key, accumulator in self.accumulators.items()}
        return to_js(pickle_value(totals, self._classes)[0]) if totals else None

    def get_traces(self) -> str:
        """Returns the index, the record count and the preview of each trace, as JSON."""
        return json.dumps([(index, trace.counter.get_count(), trace.preview) for index, trace in self._traces.items()])

    def close(self) -> None:
        """Releases the records and functions of the task, whether it succeeded or failed."""
        global current_task
        # Suspended generators run their `finally` blocks here, and those may use the current task.
        self._pipelines.clear()
        self._traces.clear()
        self._output.flush_partial_line()
        current_task = None

    def get_broadcast_value(self, key: str) -> Any:
        serialized = self._broadcasts[key].value
        value = _broadcast_values.pop(key) if key in _broadcast_values else pickle.loads(serialized.to_bytes())
        _broadcast_values[key] = value
        if len(_broadcast_values) > _BROADCAST_CACHE_SIZE:
            del _broadcast_values[next(iter(_broadcast_values))]
        return value

    def _load_snapshot(self, snapshot: Any) -> list:
        """Returns the stages and the writer of each step in a pipeline."""
        self._broadcasts.update(snapshot.broadcasts)
        classes, functions = pickle.loads(b"".join(chunk.to_bytes() for chunk in snapshot.chunks))
        self._classes.update(classes)
        return functions

    def _run_pipeline(self, steps: JsProxy, read_chunk: Callable[[], JsProxy | None]) -> Iterator:
        stages, write, snapshots = [], wire.RECORDS.write, {}
        for step in steps:
            if (trace_index := step.traceIndex) is not None:
                self._traces[trace_index] = Trace(step.isPreviewing, step.isConsuming)
                stages.append((self._traces[trace_index], step.partition))
                continue
            if step.snapshot.id not in snapshots:
                snapshots[step.snapshot.id] = self._load_snapshot(step.snapshot)
            step_stages, write = snapshots[step.snapshot.id][step.index]
            stages += [(stage, step.partition) for stage in step_stages]
        # Classes must be loaded before a record refers to them, so no stage starts until all are.
        counter = RecordCounter()
        chunks = (counter.track(wire.read_chunk(*chunk.to_py())) for chunk in iter(read_chunk, None))
        records = loops.run_stages(list(expand_traces(stages, counter)), chain.from_iterable(chunks))
        yield from write(records, self._classes)
