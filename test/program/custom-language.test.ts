// A language needs only a descriptor and a runtime script: neither `runProgram` nor the driver worker names it.
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { KindlingError, SparkContext } from '../../src/index.ts';
import type { Language } from '../../src/languages/language.ts';
import { findLanguage, registerLanguage } from '../../src/languages/registry.ts';
import type { LanguageRuntime } from '../../src/languages/runtime.ts';
import type * as SharedModules from '../../src/languages/shared-modules.ts';
import { ProgramScope, runProgram } from '../../src/program/index.ts';
import { type OutputEntry, Runner } from '../../src/program/runner/index.ts';

/** Each line is a command: `range N` sets the current RDD, `square` maps it, `print` prints it and `sum` sums it. */
function createRuntime(sharedModules: typeof SharedModules): LanguageRuntime {
  let scopeCount = 0;
  return {
    getAdvice: ({ code }) => (code === 'EMPTY_RDD' ? ' Start with `range 3`.' : undefined),
    createScope({ host, signal, print, assetUrl }) {
      const sc = host.fork({ signal, print: (text, partition) => print(text, { partition }) });
      let [rdd, line] = [sc.range(0), 0];
      scopeCount++;
      return {
        async evaluate(source) {
          let value;
          line = 0;
          for (const [command, argument] of source.split('\n').map((text) => text.split(' '))) {
            line++;
            if (command === 'range') rdd = sc.range(0, Number(argument), 1, 2);
            else if (command === 'square') rdd = rdd.map((x) => x * x);
            else if (command === 'print') await rdd.foreach((x) => console.log(x));
            else if (command === 'sum') value = await rdd.reduce((a, b) => a + b);
            else if (command === 'info') value = `${scopeCount} ${assetUrl}`;
            else throw new sharedModules.KindlingError('UNKNOWN_COMMAND', `Unknown command ${command}.`);
          }
          return { value, printed: `<${value}>` };
        },
        getSourceLine: () => line,
        cancelJobs: () => sc.cancelAllJobs(),
      };
    },
  };
}

const download = vi.fn(async () => {});
const COMMANDS: Language = {
  name: 'commands',
  displayName: 'Commands',
  fileExtension: 'cmd',
  reusesDriver: true,
  assets: { urlOption: 'commandsUrl', defaultUrl: '/commands', download },
  loadScript: async () => `return (${String(createRuntime)})(sharedModules);`,
};
const language = COMMANDS.name as never;

const sc = new SparkContext({ workers: 2 });
afterAll(registerLanguage(COMMANDS));
afterAll(() => sc.stop());

test('the registry finds it by name and by extension', () => {
  expect([findLanguage('commands'), findLanguage('cmd')]).toEqual([COMMANDS, COMMANDS]);
});

describe('in runProgram', () => {
  test('it runs a job, prints and formats its value', async () => {
    expect(await runProgram('range 3\nsquare\nprint\nsum', { sc, language })).toEqual({
      value: 5,
      printed: '<5>',
      output: ['0', '1', '4'],
    });
  });

  test('it shares a ProgramScope with TypeScript, and each keeps its own state', async () => {
    const scope = new ProgramScope();
    await runProgram('range 4', { sc, scope, language });
    await runProgram('const n = 1', { sc, scope });
    expect((await runProgram('sum', { sc, scope, language })).value).toBe(6);
    expect((await runProgram('n', { sc, scope })).value).toBe(1);
  });

  test("its errors have the engine's classes, its source line and its advice", async () => {
    const error = await runProgram('range 1\nsort', { sc, language }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(KindlingError);
    expect(error).toMatchObject({ code: 'UNKNOWN_COMMAND', line: 2 });
    await expect(runProgram('square\nsum', { sc, language })).rejects.toMatchObject({
      line: 2,
      message: expect.stringMatching(/ Start with `range 3`\.$/),
    });
  });
});

describe('in a driver worker', () => {
  function createRunner(options = {}) {
    const runner = new Runner(sc, options);
    onTestFinished(() => runner.dispose());
    return runner;
  }

  test('it runs a job, prints and formats its value', async () => {
    const entries: OutputEntry[] = [];
    const result = await createRunner().run('range 2\nsquare\nprint\nsum', {
      language,
      returnsResult: true,
      onOutput: (batch) => entries.push(...batch),
    });
    expect(result).toEqual({ status: 'succeeded', value: 1, output: ['0', '1'] });
    expect(entries).toMatchObject([
      { text: '0', partition: 0 },
      { text: '1', partition: 1 },
      { kind: 'value', text: '<1>' },
    ]);
  });

  test('its script is evaluated once, and its asset URL is resolved by the page', async () => {
    const runner = createRunner({ assetUrls: { commandsUrl: '/other' } });
    const assetUrl = `${location.origin}/other/`;
    await runner.downloadAssets(language, () => {}, new AbortController().signal);
    expect(download).toHaveBeenCalledExactlyOnceWith(assetUrl, expect.anything(), expect.anything());
    expect((await runner.run('\n', { language })).error).toMatchObject({ code: 'UNKNOWN_COMMAND', line: 1 });
    expect((await runner.run('info', { language, returnsResult: true })).value).toBe(`2 ${assetUrl}`);
  });

  test('a failed support check prevents all downloads', async () => {
    const loadScript = vi.fn();
    const assertSupported = () => {
      throw new Error('This browser is unsupported.');
    };
    onTestFinished(registerLanguage({ ...COMMANDS, name: 'unsupported', assertSupported, loadScript }));
    const { error } = await createRunner().run('sum', { language: 'unsupported' });
    expect(error?.message).toBe('This browser is unsupported.');
    expect(loadScript).not.toHaveBeenCalled();
  });
});
