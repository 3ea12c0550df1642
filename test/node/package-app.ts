import { gzipSync } from 'node:zlib';

const GZIPPED_TEXT = [...gzipSync('to be ór NOT, to be')];
const COUNTS = [
  ['NOT', 1],
  ['be', 2],
  ['to', 2],
  ['ór', 1],
];

/**
 * An app that counts words through both browser entries, imported from `index` and `program`. The gzipped file, the
 * regular expressions and the non-ASCII identifiers exercise the bundled decompressor and parser.
 */
export const createAppSource = (index, program, options = '') => String.raw`
import { closure, RDD, SparkContext } from '${index}';
import { runProgram } from '${program}';

async function main() {
  const sc = new SparkContext(${options});
  await sc.fs.write('sample.txt.gz', Uint8Array.of(${GZIPPED_TEXT}));
  const one = Math.sign(location.href.length);
  const counts = await sc
    .textFile('sample.txt.gz')
    .flatMap((line) => line.match(/\p{L}+/giu))
    .map(closure({ one }, ({ one }) => (word) => [word, one]))
    .reduceByKey((a, b) => a + b)
    .sortByKey()
    .collect();
  const { value } = await runProgram(
    ${JSON.stringify(String.raw`
      const 𠮷é·𝟙: number = 'é!'.match(/\p{L}/gu)!.length;
      await sc.textFile('sample.txt.gz').flatMap((line) => line.match(/\p{L}+/giu)).map((λέξη) => [λέξη, 𠮷é·𝟙])
        .reduceByKey((a, b) => a + b).sortByKey().collect()`)},
    { sc },
  );
  const oneEngine = (await runProgram('RDD', { sc })).value === RDD;
  const endsInNumber = (await runProgram('6 * 7', { sc })).value;
  const badLine = await runProgram('1;\n/(/.test(1)', { sc }).catch((error) => error.line);
  await sc.stop();
  return { counts, value, oneEngine, endsInNumber, badLine };
}
globalThis.result = main();
`;

export const EXPECTED = { counts: COUNTS, value: COUNTS, oneEngine: true, endsInNumber: 42, badLine: 2 };
