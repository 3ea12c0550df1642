import { typescriptLanguage } from '@codemirror/lang-javascript';
import type { PathSyntax } from '../../editor/scan-paths.ts';

export const PATH_SYNTAX: PathSyntax = {
  parser: typescriptLanguage.parser,
  stringNodeNames: ['String', 'TemplateString'],
  interpolationNodeName: 'Interpolation',
  parseFileCall({ callee, firstLiteral: path }) {
    if (/\b(readText|readBlob)$/.test(callee)) return { mode: 'read', path };
    if (/\bfs\.(list|exists)$/.test(callee)) return { mode: 'list', path };
    return /\bfs\.write$/.test(callee) ? { mode: 'write', path } : undefined;
  },
};
