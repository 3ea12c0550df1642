import type { CompletionContext } from '@codemirror/autocomplete';
import { javascript, javascriptLanguage } from '@codemirror/lang-javascript';
import { hoverTooltip } from '@codemirror/view';
import type { EditorSupport } from '../../editor/editor-support.ts';
import { scanPaths } from '../../editor/scan-paths.ts';
import { isIncompleteInput } from './incomplete-input.ts';
import { PATH_SYNTAX } from './path-syntax.ts';

const STARTER_PROGRAM = `// Count the words of a text.
const lines = sc.textFile('data/sample.txt', sc.defaultParallelism);

const counts = lines
  .flatMap((line) => line.toLowerCase().match(/[a-z']+/g) ?? [])
  .map((word) => [word, 1])
  .reduceByKey((a, b) => a + b);

console.log('The ten commonest words:');
await counts.takeOrdered(10, ([word, count]) => [-count, word]);
`;

/** Loaded lazily, because it contains the whole API reference. */
const loadApiHelp = () => import('./api-help.ts');

export const EDITOR_SUPPORT: EditorSupport = {
  extension: [
    javascript({ typescript: true }),
    javascriptLanguage.data.of({
      autocomplete: async (context: CompletionContext) => (await loadApiHelp()).getCompletions(context),
    }),
    hoverTooltip(async (view, pos, side) => (await loadApiHelp()).getHoverTooltip(view, pos, side)),
  ],
  starterProgram: STARTER_PROGRAM,
  exampleInput: 'await sc.range(10).sum()',
  isIncompleteInput,
  scanPaths: (source) => scanPaths(source, PATH_SYNTAX),
};
