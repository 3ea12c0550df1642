/** Holds the source to its layers, and finds import cycles. Run it to list the violations. */
import { type Import, listSourceFiles, readImports } from './import-graph.ts';

/** Each part imports only from itself and from the rows below its own. */
const LAYERS = [
  ['workers/driver-worker.ts', 'workers/service-worker.ts', 'src/playground', 'src/embed'],
  ['src/ui', 'workers/offline'],
  ['src/notebook', 'src/vite'],
  ['src/program'],
  ['src/languages'],
  ['src/index.ts'],
  ['src/rdd'],
  ['src/scheduler', 'src/planner', 'workers/task-worker.ts', 'workers/no-exports.ts'],
  ['workers/task'],
  ['workers/operators', 'workers/shuffle', 'workers/files'],
  ['workers/trace'],
  ['workers/pipeline'],
  ['workers/keys'],
  ['workers/memory', 'workers/text'],
  ['src/optimizer'],
  ['src/plan'],
  ['src/storage', 'src/closure'],
  ['src/data'],
  ['src/browser-support.ts'],
  ['src/errors.ts'],
];

/** The only modules outside src/ui that it may import. */
const UI_DEPENDENCIES = [
  'src/index.ts',
  'src/program/runner/index.ts',
  'src/languages/registry.ts',
  'src/languages/editor-registry.ts',
];

const findPart = (path: string): string | undefined =>
  LAYERS.flat().find((part) => path === part || path.startsWith(`${part}/`));
const getLayerIndex = (part: string): number => LAYERS.findIndex((layer) => layer.includes(part));

/** Returns why the import is not allowed, or `undefined` if it is. */
export function checkLayers({ importer, target, isPackage }: Import): string | undefined {
  const [importerPart, targetPart] = [findPart(importer), findPart(target)];
  if (!importerPart) return 'the importer is in no layer';
  if (target === 'idb-keyval' && importerPart !== 'src/storage') return 'only src/storage uses idb-keyval';
  if (target.startsWith('kindling-rdd')) return 'the source imports itself by relative paths';
  if (isPackage || importerPart === targetPart) return undefined;
  if (importerPart === 'src/ui' && !UI_DEPENDENCIES.includes(target))
    return 'src/ui uses only entry points and the language registries';
  if (!targetPart) return 'the target is in no layer';
  if (importer.startsWith('src/') && target.startsWith('workers/'))
    return 'src loads workers only as scripts';
  if (getLayerIndex(targetPart) <= getLayerIndex(importerPart))
    return `${targetPart} is not below ${importerPart}`;
  return undefined;
}

/** The two children of the deepest common directory that contain the importer and the target. */
function getSiblings({ importer, target }: Import): [string, string] {
  const [importerSegments, targetSegments] = [importer.split('/'), target.split('/')];
  const depth = importerSegments.findIndex((segment, index) => segment !== targetSegments[index]) + 1;
  return [importerSegments.slice(0, depth).join('/'), targetSegments.slice(0, depth).join('/')];
}

/** Returns the imports that are part of a cycle among siblings. Files of one directory may use each other's types. */
export function findCyclicImports(imports: Import[]): Import[] {
  const edges = imports
    .filter(({ isPackage, importer, target }) => !isPackage && importer !== target)
    .map((entry) => ({ entry, siblings: getSiblings(entry) }))
    .filter(
      ({ entry, siblings }) =>
        !(entry.isTypeOnly && siblings[0] === entry.importer && siblings[1] === entry.target),
    );
  const edgesBySource = Map.groupBy(edges, ({ siblings }) => siblings[0]);
  const isReachable = (start: string, goal: string): boolean => {
    const visited = new Set([start]);
    for (const node of visited)
      for (const { siblings } of edgesBySource.get(node) ?? []) visited.add(siblings[1]);
    return visited.has(goal);
  };
  return edges.filter(({ siblings }) => isReachable(siblings[1], siblings[0])).map(({ entry }) => entry);
}

export function findViolations(imports: Import[]): string[] {
  const describe = ({ importer, target }: Import, reason: string): string =>
    `${importer} imports ${target}: ${reason}`;
  const layerViolations = imports.flatMap((entry) => {
    const reason = checkLayers(entry);
    return reason ? [describe(entry, reason)] : [];
  });
  const cycles = findCyclicImports(imports).map((entry) => describe(entry, 'part of a cycle'));
  return [...new Set([...layerViolations, ...cycles])];
}

if (import.meta.main) {
  const violations = findViolations(readImports(listSourceFiles()));
  for (const violation of violations) console.log(violation);
  process.exitCode = violations.length > 0 ? 1 : 0;
}
