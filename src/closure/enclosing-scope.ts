import type { ArrayExpression } from 'acorn';
import { findNodeAfter } from 'acorn-walk';
import { BoundedCache } from '../data/bounded-cache.ts';
import type { Capture } from './capture.ts';
import { getMemberPath, parseModule } from './syntax.ts';

/** One element of a capture's `read`. A constant that a minifier has inlined has neither field. */
interface CaptureElement {
  reads?: string[];
  writes?: string;
}

const elementLists = new BoundedCache<CaptureElement[]>();

function parseCaptureElements({ read }: Capture): CaptureElement[] {
  return elementLists.getOrCreate(String(read), (text) => {
    const list = findNodeAfter(parseModule(`(${text})`), 0, 'ArrayExpression')!.node as ArrayExpression;
    return list.elements.map((element) => {
      if (element?.type !== 'ArrowFunctionExpression')
        return { reads: element ? getMemberPath(element) : undefined };
      return {
        writes:
          element.body.type === 'AssignmentExpression' ? getMemberPath(element.body.left)?.[0] : undefined,
      };
    });
  });
}

/**
 * The current values of a function's captured variables, by the names that its text uses. Of an imported
 * namespace, only the members that it uses. Throws a `ReferenceError` if one is not yet initialized.
 */
export function readEnclosingScope(capture: Capture): Record<string, unknown> {
  const variables: Record<string, unknown> = Object.create(capture.globals ?? null);
  const values = capture.read();
  const paths = parseCaptureElements(capture).map(({ reads }) => reads ?? []);
  const wholeVariables = new Set(paths.filter((path) => path.length === 1).flat());
  paths.forEach((path, index) => {
    if (path.length === 0 || (path.length > 1 && wholeVariables.has(path[0]))) return;
    let container = variables;
    for (const key of path.slice(0, -1)) {
      container = (
        Object.hasOwn(container, key) ? container[key] : (container[key] = {})
      ) as typeof container;
    }
    container[path.at(-1)!] = values[index];
  });
  return variables;
}

/**
 * The `others` that capture the same binding `name` as `writer`, and not only a variable of that name.
 * Bindings cannot be compared, so this assigns a probe value, reads it through each, and restores the original.
 */
export function findFunctionsSharingBinding<Other extends { capture: Capture }>(
  writer: Capture,
  name: string,
  others: Other[],
): Other[] {
  const write = getSetter(writer, name);
  if (!write) return [];
  const original = readEnclosingScope(writer)[name];
  const probe = {};
  write(probe);
  try {
    return others.filter(({ capture }) => readEnclosingScope(capture)[name] === probe);
  } finally {
    write(original);
  }
}

function getSetter(capture: Capture, name: string): ((value: unknown) => void) | undefined {
  const index = parseCaptureElements(capture).findIndex(({ writes }) => writes === name);
  if (index >= 0) return capture.read()[index] as (value: unknown) => void;
  const { globals } = capture;
  return globals && name in globals ? (value) => (globals[name] = value) : undefined;
}
