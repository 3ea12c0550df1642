import type { PyodideAPI } from 'pyodide';
import { loadCheckedPyodide } from './load-pyodide.ts';
import { PYODIDE_RELEASE, type PyodideRelease } from './pyodide-release.ts';
import { createTaskRuntime } from './task-runtime.ts';

export interface InterpreterConfig {
  pyodideUrl: string;
  /** The source of the Python modules, by path. */
  modules: Record<string, string>;
}

/** Returns this thread's one interpreter, which starts at the first call. */
export const getInterpreter = createInterpreterGetter(loadCheckedPyodide, PYODIDE_RELEASE);

/** The `source` of a `RuntimeDefinition`. Its function takes an `InterpreterConfig` before the task's own arguments. */
export const TASK_RUNTIME_SOURCE = `((getInterpreter) => async (config, ...taskArguments) => {
  const pyodide = await getInterpreter(config).catch((cause) => {
    const message = 'Python could not be loaded from ' + config.pyodideUrl + ' (' + cause + ').';
    throw Object.assign(new Error(message), { code: 'PYTHON_UNAVAILABLE' });
  });
  return (${String(createTaskRuntime)})(pyodide, ...taskArguments);
})((${String(createInterpreterGetter)})(${String(loadCheckedPyodide)}, ${JSON.stringify(PYODIDE_RELEASE)}))`;

/** Task workers get this function as text, so it must refer to nothing outside itself. */
function createInterpreterGetter(
  load: typeof loadCheckedPyodide,
  release: PyodideRelease,
): (config: InterpreterConfig) => Promise<PyodideAPI> {
  const startInterpreter = async ({ pyodideUrl, modules }: InterpreterConfig): Promise<PyodideAPI> => {
    const pyodide = await load(pyodideUrl, release);
    for (const [path, text] of Object.entries(modules)) {
      const file = `/kindling/${path}`;
      pyodide.FS.mkdirTree(file.slice(0, file.lastIndexOf('/')));
      pyodide.FS.writeFile(file, text);
    }
    pyodide.runPython('import sys; sys.path.insert(0, "/kindling"); import pyspark');
    return pyodide;
  };

  // Restarts an interpreter that failed to start or has crashed. The getters of a crashed one throw.
  const assertNotCrashed = (pyodide: PyodideAPI): PyodideAPI => pyodide.FS && pyodide;
  let interpreter: Promise<PyodideAPI> | undefined;
  return (config) =>
    (interpreter =
      interpreter?.then(assertNotCrashed).catch(() => startInterpreter(config)) ?? startInterpreter(config));
}
