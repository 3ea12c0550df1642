/** Compiles users' source so that an error can be traced to its script and line. */
import { LineRanges } from './line-ranges.ts';

interface Frame {
  script: string;
  /** Counted from 1 in the script's body. */
  line: number;
}

/** `new Function` puts two lines of its own before the body. */
const HEADER_LINES = 2;

/** There, a stack gives no position in code from `new Function`. Only the innermost frame's is in `error.line`. */
export const IS_JAVASCRIPTCORE = 'column' in new Error();
const functionRanges = new LineRanges(2_000, 20_000);
/** A timer's code has the URL of its page or worker, so these ranges start beyond that file's own lines. */
const timerRanges = new LineRanges(100_000, 300_000);

function createFunction(parameters: string[], body: string): Function {
  // oxlint-disable-next-line no-implied-eval, no-new-func -- running the user's source is the purpose
  return new Function(...parameters, body);
}

/** Compiles a function whose stack frames have the name `script`. In WebKit it finds only an error's innermost frame. */
export function compileScript(script: string, parameters: string[], body: string): Function {
  return createFunction(
    parameters,
    IS_JAVASCRIPTCORE ? functionRanges.padBody(script, body) : `${body}\n//# sourceURL=${script}`,
  );
}

/**
 * Like `compileScript` for each of `bodies`, but in WebKit too `findFrame` finds them at any depth of a stack.
 * The result is a promise only in WebKit.
 */
export function compileProgramScripts(
  script: string,
  parameters: string[],
  bodies: string[],
): Function[] | Promise<Function[]> {
  return IS_JAVASCRIPTCORE
    ? Promise.all(bodies.map((body) => compileInTimer(script, parameters, body)))
    : bodies.map((body) => compileScript(script, parameters, body));
}

async function compileInTimer(script: string, parameters: string[], body: string): Promise<Function> {
  // A timer's string is the only code that WebKit gives stack positions under 'unsafe-eval' alone. A timer cannot
  // report a syntax error or a refusal by the Content Security Policy, so this call throws those.
  createFunction(parameters, body);
  const { promise, resolve } = Promise.withResolvers<Function>();
  const callbackName = `__kindling_${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
  Reflect.set(globalThis, callbackName, resolve);
  // oxlint-disable-next-line no-implied-eval
  setTimeout(`${callbackName}(function (${parameters.join()}) { ${timerRanges.padBody(script, body)}\n})`);
  return promise.finally(() => Reflect.deleteProperty(globalThis, callbackName));
}

/** The innermost frame of a script whose name starts with `prefix`. */
export function findFrame(error: unknown, prefix: string): Frame | undefined {
  if (!(error instanceof Error)) return undefined;
  if (IS_JAVASCRIPTCORE) return getPaddedFrames(error).find((frame) => frame?.script.startsWith(prefix));
  const frame = new RegExp(`[ (@](${prefix}[\\w.-]*):(\\d+):\\d+\\)?$`, 'm').exec(error.stack ?? '');
  return frame ? { script: frame[1], line: Number(frame[2]) - HEADER_LINES } : undefined;
}

function getPaddedFrames(error: Error & { line?: number; sourceURL?: string }): (Frame | undefined)[] {
  const positions = [...String(error.stack).matchAll(/:(\d+):\d+$/gm)];
  const isFromCompiledFunction = error.sourceURL === undefined && typeof error.line === 'number';
  return [
    isFromCompiledFunction ? functionRanges.resolveLine(error.line! - HEADER_LINES) : undefined,
    ...positions.map(([, line]) => timerRanges.resolveLine(Number(line))),
  ];
}
