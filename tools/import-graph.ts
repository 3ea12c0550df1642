/** Reads the imports of the product's TypeScript and Python source. */
import { globSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { parseSync, Visitor } from 'vite';

export interface Import {
  importer: string;
  /** A path from the repository's root, or the name of a package. */
  target: string;
  isPackage: boolean;
  isTypeOnly: boolean;
}

interface ImportNode {
  source?: unknown;
  importKind?: string | null;
  exportKind?: string | null;
}

export function listSourceFiles(): string[] {
  return globSync('{src,workers}/**/*.{ts,tsx,py}', { exclude: ['**/*.d.ts', '**/lessons/programs/**'] })
    .map((path) => path.replaceAll(sep, '/'))
    .sort();
}

/** An import with a query, such as `?worker` or `?raw`, refers to an asset and links no module, so it is omitted. */
export function parseTypeScriptImports(importer: string, source: string): Import[] {
  const imports: Import[] = [];
  const addImport = ({ source, importKind, exportKind }: ImportNode): void => {
    const specifier = (source as { value?: unknown } | null)?.value;
    if (typeof specifier !== 'string' || specifier.includes('?')) return;
    const isPackage = !specifier.startsWith('.');
    const target = isPackage ? specifier : posix.join(posix.dirname(importer), specifier);
    imports.push({ importer, target, isPackage, isTypeOnly: (importKind ?? exportKind) === 'type' });
  };
  new Visitor({
    ImportDeclaration: addImport,
    ImportExpression: addImport,
    ExportAllDeclaration: addImport,
    ExportNamedDeclaration: addImport,
    TSImportType: ({ source }) => addImport({ source, importKind: 'type' }),
  }).visit(parseSync(importer, source).program);
  return imports;
}

const TYPE_CHECKING_BLOCK = /^if TYPE_CHECKING:\n(?:(?: .*)?\n)+/gm;
const PYTHON_IMPORT = /^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))/gm;

/** Resolves absolute imports among `files`, from the `lib` directory that contains `importer`. */
export function parsePythonImports(importer: string, source: string, files: string[]): Import[] {
  const root = importer.slice(0, importer.indexOf('/lib/') + '/lib/'.length);
  const resolveModule = (name: string): string | undefined =>
    ['.py', '/__init__.py']
      .map((suffix) => root + name.replaceAll('.', '/') + suffix)
      .find((path) => files.includes(path));
  const parseStatements = (text: string, isTypeOnly: boolean): Import[] =>
    [...text.matchAll(PYTHON_IMPORT)]
      .flatMap(([, parent, members, name]) =>
        parent
          ? (members.match(/[\w*]+/g) ?? []).map(
              (member) => resolveModule(`${parent}.${member}`) ?? resolveModule(parent),
            )
          : [resolveModule(name)],
      )
      .flatMap((target) => (target ? [{ importer, target, isPackage: false, isTypeOnly }] : []));
  return [
    ...parseStatements(source.replace(TYPE_CHECKING_BLOCK, ''), false),
    ...parseStatements(source.match(TYPE_CHECKING_BLOCK)?.join('') ?? '', true),
  ];
}

export function readImports(files: string[]): Import[] {
  return files.flatMap((file) => {
    const source = readFileSync(file, 'utf8');
    return file.endsWith('.py')
      ? parsePythonImports(file, source, files)
      : parseTypeScriptImports(file, source);
  });
}
