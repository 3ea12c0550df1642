import { python } from '@codemirror/lang-python';
import { indentUnit } from '@codemirror/language';
import type { EditorSupport } from '../../editor/editor-support.ts';
import { scanPaths } from '../../editor/scan-paths.ts';
import { isIncompleteInput } from './incomplete-input.ts';
import { PATH_SYNTAX } from './path-syntax.ts';
import { createStandaloneScript } from './standalone-script.ts';

const STARTER_PROGRAM = `# Count the words of a text.
import re

from pyspark import SparkContext

sc = SparkContext.getOrCreate()
lines = sc.textFile("data/sample.txt", sc.defaultParallelism)

counts = (
    lines.flatMap(lambda line: re.findall("[a-z']+", line.lower()))
    .map(lambda word: (word, 1))
    .reduceByKey(lambda a, b: a + b)
)

print("The ten commonest words:")
counts.takeOrdered(10, key=lambda pair: (-pair[1], pair[0]))
`;

export const EDITOR_SUPPORT: EditorSupport = {
  extension: [python(), indentUnit.of('    ')],
  starterProgram: STARTER_PROGRAM,
  exampleInput: 'sc.range(10).sum()',
  isIncompleteInput,
  scanPaths: (source) => scanPaths(source, PATH_SYNTAX),
  createStandaloneFile: (source, programName) => ({
    // The suffix keeps the file from shadowing a module of the same name.
    fileName: `${programName.replaceAll('-', '_')}_rdd.py`,
    mediaType: 'text/x-python',
    text: createStandaloneScript(source),
  }),
};
