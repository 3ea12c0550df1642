import { formatValue } from './format.ts';

const MAX_ROW_COUNT = 1000;
const MAX_CELL_LENGTH = 200;

const formatCell = (value: unknown): string => formatValue(value, MAX_CELL_LENGTH);

/** The text that `console.table(data, columns)` prints. */
export function formatTable(data: object, columns?: string[]): string {
  const isCollection = data instanceof Map || data instanceof Set;
  const entries = isCollection ? [...data].entries().toArray() : Object.entries(data);
  const shownEntries: [string | number, unknown][] = entries.slice(0, MAX_ROW_COUNT);
  const text = drawTable(
    isCollection
      ? [
          ['(iteration index)', ...(data instanceof Map ? ['Key'] : []), 'Values'],
          ...shownEntries.map(([index, item]) => [
            String(index),
            ...(data instanceof Map ? (item as unknown[]) : [item]).map(formatCell),
          ]),
        ]
      : createPropertyRows(shownEntries, columns),
  );
  const omittedCount = entries.length - shownEntries.length;
  return omittedCount > 0 ? `${text}\n… ${omittedCount} more rows` : text;
}

/** A header and a row for each entry, with a column for each property, and `Values` for primitives. */
function createPropertyRows(entries: [string | number, unknown][], columns?: string[]): string[][] {
  const isPrimitive = (value: unknown): boolean => Object(value) !== value;
  const keys = columns ?? [
    ...new Set(entries.flatMap(([, value]) => (isPrimitive(value) ? [] : Object.keys(value as object)))),
  ];
  const hasValues = entries.some(([, value]) => isPrimitive(value));
  const rows = entries.map(([index, value]) => [
    String(index),
    ...keys.map((key) =>
      !isPrimitive(value) && Object.hasOwn(value as object, key)
        ? formatCell(Reflect.get(value as object, key))
        : '',
    ),
    ...(hasValues ? [isPrimitive(value) ? formatCell(value) : ''] : []),
  ]);
  return [['(index)', ...keys, ...(hasValues ? ['Values'] : [])], ...rows];
}

function drawTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const drawBorder = ([left, middle, right]: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [header, ...body] = rows.map(
    (row) => `│ ${row.map((cell, column) => cell.padEnd(widths[column])).join(' │ ')} │`,
  );
  return [drawBorder('┌┬┐'), header, drawBorder('├┼┤'), ...body, drawBorder('└┴┘')].join('\n');
}
