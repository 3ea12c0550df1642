/** Number formatting for the views. */
const integerFormat = new Intl.NumberFormat('en');
const roundedFormat = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export const formatCount = (count: number): string => integerFormat.format(count);

export const formatCountWithNoun = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${roundedFormat.format(bytes / 1024 ** power)}\u00a0${BYTE_UNITS[power]}`;
}

export const formatDuration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${roundedFormat.format(ms / 1000)} s`;

/** Returns the theme color for the partition or stage `index`. */
export const getSeriesColor = (index: number): string => `var(--k-series-${(index % 6) + 1})`;
