import { expect, test } from 'vitest';
import { runProgram } from '../../src/program/index.ts';
import { setUpSharedWorkers } from '../test-context.ts';
import cases from './cases.json';

const forkContext = setUpSharedWorkers();

function expectClose(actual, expected) {
  if (typeof expected === 'number') {
    expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-9 * Math.abs(expected));
  } else if (typeof expected === 'object' && expected !== null) {
    expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
    for (const key of Object.keys(expected)) expectClose(actual[key], expected[key]);
  } else {
    expect(actual).toBe(expected);
  }
}

const toCanonicalJson = (value) =>
  JSON.stringify(value, (_, part) => (part?.constructor === Object ? Object.entries(part).sort() : part));
const toMultiset = (values) => values.toSorted((a, b) => (toCanonicalJson(a) < toCanonicalJson(b) ? -1 : 1));

test.for(cases.map((recorded) => [recorded.name, recorded]))('%s', async ([, recorded]: any) => {
  const sc = forkContext();
  for (const [path, content] of Object.entries<any>(recorded.files ?? {})) {
    await sc.fs.write(path, content.base64 ? Uint8Array.fromBase64(content.base64) : content);
  }
  const resultPromise = runProgram(recorded.program, { sc });
  if (recorded.throws) return expect(resultPromise).rejects.toMatchObject({ code: expect.any(String) });

  const normalizeOrder = recorded.order === 'any' ? toMultiset : (value) => value;
  const [actual, expected] = [(await resultPromise).value, recorded.expect].map(normalizeOrder);
  if (recorded.approx) expectClose(actual, expected);
  else expect(actual).toEqual(expected);
});
