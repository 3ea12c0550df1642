"""Runs each program and lesson with a context of its own, and records its output. `record.js` submits this."""

import contextlib
import runpy
import shutil
import sys
from pathlib import Path

from pyspark import SparkContext

HERE = Path(__file__).resolve().parent
LESSONS = HERE.parents[1] / "src/playground/lessons"
INPUTS = {"data/sample.txt": "sample.txt", "lessons/access.log": "access-log.txt"}


def record_output(program: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("w", encoding="utf-8") as output, contextlib.redirect_stdout(output):
        runpy.run_path(str(program), run_name="__main__")
    SparkContext.getOrCreate().stop()


names = sys.argv[1:]
# Programs see no arguments, as in the browser.
del sys.argv[1:]
for path, name in INPUTS.items():
    Path(path).parent.mkdir()
    shutil.copy(LESSONS / "data" / name, path)
for kind, source in {"lessons": LESSONS / "programs", "programs": HERE / "programs"}.items():
    for program in sorted(source.glob("*.py")):
        if program.stem in names or not names:
            record_output(program, HERE / "recorded" / kind / f"{program.stem}.txt")
