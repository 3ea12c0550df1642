/** The files of a small app that uses the plugin. Its page sets `report` to each case's result or error. */
export const APP = {
  'index.html': '<script type="module" src="/main.tsx"></script>',
  'tsconfig.json': JSON.stringify({ compilerOptions: { jsx: 'react', jsxFactory: 'h', target: 'esnext' } }),
  'node_modules/stateful/package.json': JSON.stringify({
    name: 'stateful',
    type: 'module',
    main: 'index.js',
  }),
  'node_modules/stateful/index.js':
    'const seen = new Set(); export function isNew(x) { return !seen.has(x) && !!seen.add(x); }',

  'helpers.ts': `
    export const K = 3;
    export const settings = { step: 1 };
    export enum Kind { Even, Odd }
    export const small = (x: number) => x + 1;
    export function step(x: number) { return x + settings.step; }
    export function even(n: number): boolean { return n === 0 || odd(n - 1); }
    function odd(n: number): boolean { return n !== 0 && even(n - 1); }
    export const times = (factor: number) => (x: number) => x * factor;
    export default function (x: number) { return step(x) * K; }
    export class Point {
      static origin = new Point(0);
      constructor(readonly x: number) {}
      get norm() { return this.x * K + Point.origin.x + settings.step; }
    }
    export const page = document.body;
    export const unusedArrow = () => 'UNUSED_ARROW' + settings.step;
    export function unusedFunction() { return 'UNUSED_FUNCTION' + settings.step; }
    export function unusedRecursion(n: number): string { return n ? unusedRecursion(n - 1) : 'UNUSED_RECURSION'; }
    export class Unused { m() { return 'UNUSED_CLASS' + settings.step; } }`,

  'cycle-a.ts': `import { early } from './cycle-b.ts'; export { early };
    export function hoisted() { return sibling(); }
    function sibling() { return 'hoisted'; }`,
  'cycle-b.ts': "import { hoisted } from './cycle-a.ts'; export const early = hoisted();",

  'classic-worker.js': `
    importScripts(new URL('/classic-helper.js', location).href);
    const factor = 2;
    function scale(x) { return addOne(x) * factor; }
    onmessage = ({ data }) => postMessage(scale(data));`,
  'public/classic-helper.js': 'function addOne(x) { return x + 1; }',
  'plain-worker.js': 'const reply = 7; onmessage = () => postMessage(reply);',

  'main.tsx': `import { closure, SparkContext, TaskContext } from 'kindling-rdd';
    import { isNew } from 'stateful';
    import { early } from './cycle-a.ts';
    import * as helpers from './helpers.ts';
    import anonymous, { even, K, Kind, page, Point, small, step, times } from './helpers.ts';
    interface Unprinted {
      field: number;
    }

    const failing = (x: number) => {

      throw new Error('boom ' + x * K);
    };
    const h = (_tag: string, props: unknown) => props;
    const sc = new SparkContext({ workers: 1 });
    const map = (f: (x: number) => unknown) => sc.parallelize([1, 2], 1).map(f).collect();
    const name = String(Date.now()).slice(0, 0) + 'Ada';
    const beforeDeclaration = map(declaredLater);
    function declaredLater(x: number) { return name + step(x); }
    const askWorker = (worker: Worker) => new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = reject;
      worker.postMessage(1);
    });
    const cases = {
      classicWorker: () => askWorker(new Worker(new URL('./classic-worker.js', import.meta.url))),
      workerByPath: () => import.meta.env.DEV && askWorker(new Worker('/plain-worker.js')),
      addedProperties: () => [
        ...Reflect.ownKeys(Function.prototype).map(String).filter((key) => key.includes('kindling')),
        ...Object.keys(step),
      ],
      hoisting: () => beforeDeclaration,
      constants: () => map((x) => small(x) * K + helpers.K),
      helpers: () => map((x) => step(step(x)) + anonymous(x)),
      namespace: () => map((x) => helpers.step(x) + helpers.settings.step),
      recursion: () => map(even),
      factory: () => map((x) => times(x)(K)),
      made: () => map(times(5)),
      enums: () => map((x) => Kind[x % 2 ? Kind.Odd : Kind.Even]),
      classes: () => map((x) => new Point(x).norm),
      jsx: () => map((<list label={(x: number) => name + x} />).label),
      methods: () => map((x) => ({ add(y: number) { return step(x + y); } }).add(1)),
      closure: () => map(closure({ k: 2 }, ({ k }) => (x) => step(x) * k)),
      taskContext: () => map(() => TaskContext.get() !== undefined),
      async loop() {
        let rdd = sc.parallelize([0], 1);
        for (const { digit } of [{ digit: 1 }, { digit: 2 }]) rdd = rdd.map((x) => x * 10 + digit);
        return rdd.collect();
      },
      async shared() {
        const table = sc.broadcast({ k: 2 });
        const total = sc.accumulator(0);
        let calls = 0;
        const bump = () => { calls++; };
        return [await map((x) => (total.add(x * table.value.k), bump(), calls)), total.value, calls];
      },
      untouched: () => [early, anonymous.name !== '', { member: () => name }.member.name],
      dom: () => map(() => page.id),
      npm: () => map((x) => isNew(x)),
      failing: () => map(failing),
    };
    window.report = (async () => {
      const report = {};
      for (const [key, run] of Object.entries(cases)) {
        try {
          report[key] = await run();
        } catch ({ code, message, line }) {
          report[key] = { code, message, line };
        }
      }
      return report;
    })();`,
};
