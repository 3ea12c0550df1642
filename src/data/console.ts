/** The console API of programs and tasks. Its output follows that of Node.js. */
import { formatTable } from './format-table.ts';
import { formatValue } from './format.ts';

const formatArgument = (value: unknown): string => (typeof value === 'string' ? value : formatValue(value));

const createNumberFormatter =
  (convert: (value: never) => number) =>
  (value: unknown): string =>
    formatValue(typeof value === 'symbol' ? NaN : convert(value as never));

const keepBigInt =
  (format: (value: unknown) => string) =>
  (value: unknown): string =>
    typeof value === 'bigint' ? formatValue(value) : format(value);

const SPECIFIERS: Record<string, (value: unknown) => string> = {
  '%s': formatArgument,
  '%d': keepBigInt(createNumberFormatter(Number)),
  '%i': keepBigInt(createNumberFormatter(parseInt)),
  '%f': createNumberFormatter(parseFloat),
  '%j': (value) => JSON.stringify(value),
  '%o': formatValue,
  '%O': formatValue,
  '%c': () => '',
};

/** The text that `console.log(...args)` prints. A single argument is never a format string. */
function formatMessage(args: readonly unknown[]): string {
  const [format] = args;
  if (typeof format !== 'string' || args.length === 1) return args.map(formatArgument).join(' ');
  let nextIndex = 1;
  const text = format.replace(/%[sdifjoOc%]/g, (specifier) => {
    if (specifier === '%%') return '%';
    return nextIndex < args.length ? SPECIFIERS[specifier](args[nextIndex++]) : specifier;
  });
  return [text, ...args.slice(nextIndex).map(formatArgument)].join(' ');
}

/** The methods of a console that has its own counters, timers and groups. `print` also gets the logged values. */
export function createConsoleMethods(
  print: (text: string, args: unknown[]) => void,
): Record<string, (...args: never[]) => void> {
  const counts = new Map<string, number>();
  const startTimes = new Map<string, number>();
  let indent = '';

  const printText = (text: string, args: unknown[] = []): void =>
    print(indent ? indent + text.replaceAll('\n', `\n${indent}`) : text, args);
  const log = (...args: unknown[]): void => printText(formatMessage(args), args);
  const logWithPrefix = (prefix: string, args: unknown[]): void =>
    printText(args.length > 0 ? `${prefix}: ${formatMessage(args)}` : prefix, args);
  const group = (...args: unknown[]): void => {
    if (args.length > 0) log(...args);
    indent += '  ';
  };
  const timeLog = (label: unknown = 'default', ...args: unknown[]): void => {
    const startTime = startTimes.get(String(label));
    if (startTime === undefined) log('No timer %s', label);
    else log('%s: %s ms', label, (performance.now() - startTime).toFixed(1), ...args);
  };
  const ignoreCall = (): void => {};

  return {
    log,
    info: log,
    warn: log,
    error: log,
    debug: log,
    dirxml: log,
    dir: (value: unknown) => printText(formatValue(value), [value]),
    trace: (...args: unknown[]) => logWithPrefix('Trace', args),
    assert(condition: unknown, ...args: unknown[]) {
      if (!condition) logWithPrefix('Assertion failed', args);
    },
    table(data: unknown, columns?: unknown) {
      if (typeof data !== 'object' || data === null || data instanceof Promise) log(data);
      else if (Array.isArray(columns)) printText(formatTable(data, columns.map(String)));
      else printText(formatTable(data), [data]);
    },
    group,
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    count(label: unknown = 'default') {
      const key = String(label);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      printText(`${key}: ${counts.get(key)}`);
    },
    countReset: (label: unknown = 'default') => void counts.delete(String(label)),
    time(label: unknown = 'default') {
      if (!startTimes.has(String(label))) startTimes.set(String(label), performance.now());
    },
    timeLog,
    timeEnd(label: unknown = 'default') {
      timeLog(label);
      startTimes.delete(String(label));
    },
    // Output that was printed stays, as it does when that of Node.js is not a terminal.
    clear: () => void (indent = ''),
    timeStamp: ignoreCall,
    profile: ignoreCall,
    profileEnd: ignoreCall,
  };
}

export const CONSOLE_METHOD_NAMES = Object.keys(createConsoleMethods(() => {}));
