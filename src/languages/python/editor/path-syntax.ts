import { pythonLanguage } from '@codemirror/lang-python';
import type { PathSyntax } from '../../editor/scan-paths.ts';

export const PATH_SYNTAX: PathSyntax = {
  parser: pythonLanguage.parser,
  stringNodeNames: ['String', 'FormatString'],
  interpolationNodeName: 'FormatReplacement',
  parseFileCall({ callee, argumentList, firstLiteral }) {
    // The argument of `Path.write_text` is the content, and that of `Path.open` is the mode.
    const path = /(_text|_bytes|\)\.open)$/.test(callee) ? undefined : firstLiteral;
    const hasWriteMode = /,\s*(mode\s*=\s*)?["'][wx][bt+]*["']/.test(argumentList);
    if (/\bopen$/.test(callee)) return { mode: hasWriteMode ? 'write' : 'read', path };
    if (/\b(pickleFile|addPyFile|read_text|read_bytes|i?glob)$/.test(callee)) return { mode: 'read', path };
    if (/\b(os\.(listdir|scandir|walk|stat)|path\.(exists|isfile|isdir|getsize))$/.test(callee))
      return { mode: 'list', path };
    return /\b(write_text|write_bytes)$/.test(callee) ? { mode: 'write', path } : undefined;
  },
};
