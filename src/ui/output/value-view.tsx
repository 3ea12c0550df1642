import { useState } from 'preact/hooks';
import type { Table, TextEntry } from '../../program/runner/index.ts';
import { formatCount, getSeriesColor } from '../activity/format.ts';
import { isTextTable } from './text-table.ts';

const MAX_CHART_ROWS = 50;
const MAX_COLLAPSED_LENGTH = 1200;

type DisplayMode = 'Text' | 'Table' | 'Chart';

function TruncationNote({ shownCount, totalCount }: { shownCount: number; totalCount: number }) {
  if (shownCount >= totalCount) return null;
  return (
    <p class="k-output-note">
      The first {shownCount} of {formatCount(totalCount)} rows.
    </p>
  );
}

function TableDisplay({ table: { columns, rows, totalRows } }: { table: Table }) {
  const alignments = columns.map((_name, i) =>
    rows.every((row) => !Number.isNaN(+row[i])) ? 'k-number' : undefined,
  );
  return (
    <>
      <table class="k-output-table">
        <thead>
          <tr>
            {columns.map((name, i) => (
              <th key={i} scope="col" class={alignments[i]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, r) => (
            <tr key={r}>
              {row.map((cell, i) => (
                <td key={i} class={alignments[i]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <TruncationNote shownCount={rows.length} totalCount={totalRows} />
    </>
  );
}

function ChartDisplay({ table: { rows, totalRows }, bars }: { table: Table; bars: number[] }) {
  const shownBars = bars.slice(0, MAX_CHART_ROWS);
  const minValue = Math.min(0, ...shownBars);
  const valueRange = Math.max(0, ...shownBars) - minValue || 1;
  const toPercent = (length: number): string => `${(100 * length) / valueRange}%`;
  return (
    <>
      <ul class="k-output-chart" aria-label="Bar chart">
        {shownBars.map((value, i) => (
          <li key={i}>
            <span title={rows[i][0]}>{rows[i][0]}</span> <span class="k-number">{rows[i][1]}</span>{' '}
            <span>
              <i
                style={{
                  marginLeft: toPercent(Math.min(value, 0) - minValue),
                  width: toPercent(Math.abs(value)),
                }}
              />
            </span>
          </li>
        ))}
      </ul>
      <TruncationNote shownCount={shownBars.length} totalCount={totalRows} />
    </>
  );
}

function TextDisplay({ text }: { text: string }) {
  const [isExpanded, setExpanded] = useState(false);
  // The output of `console.table` is unreadable if it is wrapped or collapsed.
  if (isTextTable(text))
    return (
      <div class="k-output-text-table" tabIndex={0}>
        {text}
      </div>
    );
  if (isExpanded || text.length <= MAX_COLLAPSED_LENGTH) return <>{text}</>;
  return (
    <>
      {text.slice(0, MAX_COLLAPSED_LENGTH)}…{' '}
      <button type="button" class="k-text-button" onClick={() => setExpanded(true)}>
        Show more
      </button>
    </>
  );
}

/** A printed line or a result value, with a display mode switch if it is tabular. */
export function ValueView({ entry: { kind, text, partition, table } }: { entry: TextEntry }) {
  // Printed lines default to text. A result value with enough numeric rows defaults to a chart.
  const [mode, setMode] = useState<DisplayMode>(
    kind === 'value' && table?.bars && table.totalRows >= 8 ? 'Chart' : 'Text',
  );
  const modes: DisplayMode[] = table?.bars ? ['Text', 'Table', 'Chart'] : ['Text', 'Table'];
  return (
    <div class={`k-output-${kind}`}>
      {partition !== undefined && (
        <span class="k-output-partition" style={{ color: getSeriesColor(partition) }}>
          partition {partition}{' '}
        </span>
      )}
      <div class="k-output-body">
        {mode === 'Text' && <TextDisplay text={text} />}
        {mode === 'Table' && <TableDisplay table={table!} />}
        {mode === 'Chart' && <ChartDisplay table={table!} bars={table!.bars!} />}
      </div>
      {table && (
        <span class="k-output-forms" role="group" aria-label="Show as">
          {modes.map((name) => (
            <button
              key={name}
              type="button"
              aria-label={name}
              aria-pressed={name === mode}
              onClick={() => setMode(name)}
            />
          ))}
        </span>
      )}
    </div>
  );
}
