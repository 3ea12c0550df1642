import { expect, test } from 'vitest';
import { runProgram } from '../../src/program/index.ts';
import { createTestContext } from '../test-context.ts';
import faults from './faults.json' with { type: 'json' };

interface ProgramCase {
  name: string;
  language: string;
  source: string;
  files?: Record<string, string | { base64: string }>;
  /** The printed lines, joined. Trailing whitespace is ignored. */
  output?: string;
  /** A pattern for the message of the expected rejection. */
  error?: string;
  line?: number;
  /** A pattern for a rejection that is accepted instead of `output`. */
  orError?: string;
}

const cases = (faults as ProgramCase[]).filter(({ language }) => language === 'typescript');

async function runCase({ source, files = {} }: ProgramCase): Promise<{ output?: string; error?: any }> {
  const sc = createTestContext();
  for (const [path, content] of Object.entries(files)) {
    const data =
      typeof content === 'string' ? content : Uint8Array.from(atob(content.base64), (c) => c.charCodeAt(0));
    await sc.fs.write(path, data);
  }
  return runProgram(source, { sc }).then(
    ({ output }) => ({ output: output.join('\n').trimEnd() }),
    (error: unknown) => ({ error }),
  );
}

test.for(cases)('$name', async (programCase, { skip }) => {
  skip(
    programCase.source.includes('Symbol.dispose') && !('dispose' in Symbol),
    'This browser has no `using`',
  );
  const actual = await runCase(programCase);
  const { output, error, line, orError } = programCase;
  if (error !== undefined) {
    expect(actual.error?.message).toMatch(new RegExp(error, 'is'));
    if (line !== undefined) expect(actual.error.line).toBe(line);
  } else if (actual.error && orError !== undefined) {
    expect(String(actual.error)).toMatch(new RegExp(orError, 'is'));
  } else expect(actual).toEqual({ output: output!.trimEnd() });
});
