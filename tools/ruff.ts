// Lints or formats the Python files: node tools/ruff.ts lint | format | format:check
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import { type Diagnostic, PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';

function createWorkspace(lineLength: number, select: string[], ignore: string[] = []): Workspace {
  const settings = { 'line-length': lineLength, 'target-version': 'py314', lint: { select, ignore } };
  return new Workspace(settings, PositionEncoding.Utf16);
}

const BASE_RULES = ['E', 'F', 'W'];
/** The first directory that contains a file applies. Lessons have short lines, to fit the editor. */
const WORKSPACES: [directory: string, workspace: Workspace][] = [
  ['src/languages/python/', createWorkspace(120, [...BASE_RULES, 'ANN', 'B', 'UP', 'SIM', 'C4'], ['ANN401'])],
  ['src/', createWorkspace(70, BASE_RULES)],
  ['test/', createWorkspace(120, BASE_RULES)],
];

function reportError(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

const [command] = process.argv.slice(2);
for (const path of globSync('{src,test}/**/*.py')) {
  const [, workspace] = WORKSPACES.find(([directory]) => path.replaceAll(sep, '/').startsWith(directory))!;
  const source = readFileSync(path, 'utf8');
  if (command === 'lint') {
    for (const { start_location, code, message } of workspace.check(source) as Diagnostic[])
      reportError(`${path}:${start_location.row} ${code} ${message}`);
  } else if (workspace.format(source) !== source) {
    if (command === 'format') writeFileSync(path, workspace.format(source));
    else reportError(`${path} is not formatted. Run npm run format.`);
  }
}
