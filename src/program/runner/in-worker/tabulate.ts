import { formatValue } from '../../../data/format.ts';
import { getObjectKind } from '../../../data/kinds.ts';
import type { Table } from '../protocol.ts';

const MAX_ROWS = 200;
const MAX_COLUMNS = 20;
const MAX_CELL_LENGTH = 200;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && getObjectKind(value) === 'object';
const isNumberArray = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every(Number.isFinite);

function formatCell(value: unknown): string {
  if (typeof value !== 'string') return formatValue(value, MAX_CELL_LENGTH);
  return value.length > MAX_CELL_LENGTH ? `${value.slice(0, MAX_CELL_LENGTH)}…` : value;
}

function createTable(columns: string[], rows: unknown[][], totalRows: number): Table {
  const numbers = rows.map((row) => row[1]);
  return {
    columns,
    rows: rows.map((row) => columns.map((_name, index) => (index in row ? formatCell(row[index]) : ''))),
    totalRows,
    bars: columns.length === 2 && isNumberArray(numbers) ? numbers : undefined,
  };
}

/** Recognizes the result of `histogram`: ascending bucket edges, and a count for each bucket. */
function createHistogramTable(value: unknown[]): Table | undefined {
  const [edges, counts] = value;
  if (value.length !== 2 || !isNumberArray(edges) || !isNumberArray(counts)) return undefined;
  if (counts.length === 0 || edges.length !== counts.length + 1) return undefined;
  if (edges.some((edge, i) => edge < edges[i - 1]) || counts.some((n) => n < 0 || n % 1 !== 0))
    return undefined;
  const edge = (i: number): number => Number(edges[i].toPrecision(6));
  const rows = counts
    .slice(0, MAX_ROWS)
    .map((count, i) => [`[${edge(i)}, ${edge(i + 1)}${i === counts.length - 1 ? ']' : ')'}`, count]);
  return createTable(['bucket', 'count'], rows, counts.length);
}

function createArrayTable(value: unknown[]): Table | undefined {
  const rows = Array.from(value.slice(0, MAX_ROWS));
  if (rows.every(isRecord)) {
    const columns = [...new Set(rows.flatMap(Object.keys))].slice(0, MAX_COLUMNS);
    const cells = rows.map((row) => columns.map((name) => (name in row ? row[name] : '')));
    return columns.length > 0 ? createTable(columns, cells, value.length) : undefined;
  }
  if (!rows.every((row) => Array.isArray(row))) return undefined;
  const width = rows[0].length;
  if (width < 2 || width > MAX_COLUMNS || rows.some((row) => row.length !== width)) return undefined;
  const columns = width === 2 ? ['key', 'value'] : Array.from({ length: width }, (_, i) => String(i));
  return createTable(columns, rows, value.length);
}

/** Converts pairs, rows, objects, a `Map`, one object or a histogram to a table. */
export function toTable(value: unknown): Table | undefined {
  if (Array.isArray(value))
    return value.length > 0 ? (createHistogramTable(value) ?? createArrayTable(value)) : undefined;
  if (value instanceof Map && value.size > 0)
    return createTable(['key', 'value'], [...value.entries().take(MAX_ROWS)], value.size);
  const fields = isRecord(value) ? Object.entries(value) : [];
  return fields.length > 1
    ? createTable(['key', 'value'], fields.slice(0, MAX_ROWS), fields.length)
    : undefined;
}
