"""Converts the engine's errors to Python's, with advice for Python. `src/errors.ts` lists the reasons and fields."""

import json

from py4j.protocol import Py4JJavaError

from kindling.tracebacks import Sources, format_traceback

_METHOD_NAMES = {"objectFile": "pickleFile", "new SparkContext": "SparkContext"}
# By field: Python's equivalents of the values that are TypeScript's.
_PYTHON_VALUES = {
    "method": _METHOD_NAMES,
    "operator": _METHOD_NAMES,
    "actual": {"undefined": "None", "true": "True", "false": "False"},
}

_NEAREST_PATH_HINT = "The nearest is {nearestPath!r}, and os.walk('.') shows all."
_EMPTY_STORE_HINT = "The store is empty; add a file with open(path, 'w')."
# Message templates by reason. Programs test for Spark's phrases "Input path does not exist" and "already exists".
_MESSAGES = {
    "invalidArgument": "{method} needs {parameter} to be {expected}, but got {actual}.",
    "tooManyPartitions": (
        "{method} would create {count} partitions, and the limit is {limit}. Two to four per worker are enough; "
        "request fewer, or coalesce first."
    ),
    "invalidGlob": "The glob {glob!r} has {problem}. Escape a literal character with a backslash.",
    "remotePath": "The path {path!r} is not in the file store. Download the file, and add it to the store.",
    "pathNotFound": "Input path does not exist. No file matches {path!r}. {path_hint}",
    "outputDirectoryExists": (
        "Cannot save to {path!r}: it already exists. Choose another directory, or clear it first with "
        "shutil.rmtree({path!r})."
    ),
    "missingByteOrderMark": (
        "{path!r} appears to be UTF-16 without a byte-order mark: every second byte is NUL. Save it as UTF-8, or "
        "decode its bytes: sc.binaryFiles({path!r}).values().flatMap(lambda b: b.decode({encoding!r}).splitlines())"
    ),
    "invalidUtf8": (
        "{path!r} is not valid UTF-8. If it is not text, use binaryFiles. If it has another encoding, "
        "decode its bytes: sc.binaryFiles({path!r}).values().flatMap(lambda b: b.decode('cp1252').splitlines())"
    ),
    "objectFileReadAsText": "{path!r} is not text. If saveAsPickleFile wrote it, read it with pickleFile.",
    "notObjectFile": "{path!r} was not written by Kindling's saveAsPickleFile. Read it with textFile or binaryFiles.",
    "newerObjectFile": "{path!r} was written by a newer release of Kindling. Update to read it.",
    "corruptObjectFile": "{path!r} is a truncated or corrupt pickle file. Save it again.",
    "storageFull": (
        "Could not {operation}: this site's storage is full. Free some with os.remove(path), shutil.rmtree(path) or "
        "rdd.unpersist(), or work on less data."
    ),
    "incomparableKeys": (
        "Cannot order the sort keys {left} and {right}, whose types differ. Give a key function that returns values "
        "of one type."
    ),
    # The engine zips batches, so its count is not a count of records.
    "unequalZip": (
        "Can only zip RDDs with the same number of records in each partition, but the {shorterInput} has fewer. "
        "To pair records by position, use zipWithIndex and join."
    ),
    "loneSurrogate": (
        "The record {record} contains a lone surrogate, which UTF-8 cannot encode. Remove it with "
        "record.encode(errors='replace').decode(), or use saveAsPickleFile."
    ),
}


def convert_error(error: dict, sources: Sources) -> Py4JJavaError:
    """Converts a `SerializedError`. If a task's Python code raised it, the message has the frames in `sources`."""
    fields, cause = error["fields"], error["cause"]
    if cause and "frames" in cause["fields"]:
        frames = json.loads(cause["fields"]["frames"])
        text = format_traceback(frames, cause["message"], sources)
        return Py4JJavaError(f"A task failed in partition {fields['partition']}.\n{text}", fields["code"], frames)
    # A message without a reason applies to every language.
    message = _format_message(fields) if fields.get("reason") in _MESSAGES else error["message"]
    return Py4JJavaError(message, fields.get("code"))


def _format_message(fields: dict) -> str:
    fields = fields | {
        name: values[fields[name]] for name, values in _PYTHON_VALUES.items() if fields.get(name) in values
    }
    path_hint = _NEAREST_PATH_HINT if "nearestPath" in fields else _EMPTY_STORE_HINT
    message = _MESSAGES[fields["reason"]].format(**fields, path_hint=path_hint.format(**fields))
    location = f"partition {fields['partition']}" if "partition" in fields else "the driver"
    return f"{fields['operator']} failed in {location}: {message}" if "operator" in fields else message
