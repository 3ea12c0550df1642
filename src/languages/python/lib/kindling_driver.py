"""The driver's entry point: evaluates a program's source in a session, with `sc` and `spark` predefined."""

import ast
import re
from collections.abc import Callable
from typing import Any

from kindling.session import Session
from kindling.tracebacks import format_summary, format_traceback, get_frames
from py4j.protocol import Py4JJavaError
from pyodide.ffi import JsProxy, to_js
from pyspark.sql import SparkSession

_MAX_VALUE_DEPTH = 100


class Evaluator:
    """Evaluates one program, or the inputs of one shell."""

    def __init__(self, bridge: JsProxy, print_line: Callable[[str], None]) -> None:
        self._session = Session(bridge, print_line)

    def run(self, source: str, is_shell: bool) -> JsProxy:
        """Returns the last expression's value and `repr`, or else a traceback and its line."""
        session = self._session
        filename = f"<input {len(session.sources) + 1}>" if is_shell else "program.py"
        session.sources[filename] = re.split(r"\r\n?|\n", source)
        session.activate(filename)
        try:
            value = self._evaluate_source(source, filename)
            result = {} if value is None else {"value": _convert_to_js_value(value), "printed": repr(value)}
        except SystemExit as error:
            result = self._describe_error(error, filename) if error.code else {}
        except BaseException as error:
            result = self._describe_error(error, filename)
        session.output.flush_partial_line()
        return to_js(result)

    def _evaluate_source(self, source: str, filename: str) -> Any:
        variables = vars(self._session.main_module)
        if "sc" not in variables:
            variables["spark"] = SparkSession.create_predefined()
            variables["sc"] = variables["spark"].sparkContext
        variables["__file__"] = filename
        tree = ast.parse(source, filename)
        last_expression = tree.body[-1].value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        if last_expression:
            tree.body.pop()
        exec(compile(tree, filename, "exec"), variables)
        return last_expression and eval(compile(ast.Expression(last_expression), filename, "eval"), variables)

    def _describe_error(self, error: BaseException, filename: str) -> dict:
        frames = get_frames(error)
        code, task_frames = (error.code, error.frames) if isinstance(error, Py4JJavaError) else (None, [])
        lines = [line for file, line, _ in [*frames, *task_frames] if file == filename]
        if isinstance(error, SyntaxError) and error.filename == filename:
            lines.append(error.lineno)
        return {
            "traceback": format_traceback(frames, format_summary(error), self._session.sources),
            "line": lines[-1] if lines else None,
            "code": code,
        }


def _convert_to_js_value(value: Any, depth: int = 0) -> Any:
    """Converts `value` to types that JavaScript has. Any other type becomes its `repr`."""
    if value is None or type(value) in {bool, int, float, str, bytes}:
        return value
    if depth < _MAX_VALUE_DEPTH and isinstance(value, dict):
        return {"entries": [[_convert_to_js_value(part, depth + 1) for part in entry] for entry in value.items()]}
    if depth < _MAX_VALUE_DEPTH and isinstance(value, list | tuple | set | frozenset):
        return [_convert_to_js_value(element, depth + 1) for element in value]
    return repr(value)
