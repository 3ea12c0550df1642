/** The oldest supported browsers, and the check for an older one. The builds take their targets from this table. */
export const MINIMUM_BROWSER_VERSIONS = { Chrome: '126', Edge: '126', Firefox: '131', Safari: '18.4' };

/** Built-ins that browser code may call unchecked. Each browser in the table has all of them, and its previous version lacks one. */
const REQUIRED_FEATURES = [
  'Iterator',
  'Iterator.from',
  'Iterator.prototype.flatMap',
  'Iterator.prototype.map',
  'Iterator.prototype.take',
  'Iterator.prototype.toArray',
  'URL.parse',
  'AbortSignal.any',
  'Array.fromAsync',
  'Array.prototype.findLast',
  'Array.prototype.toSorted',
  'DecompressionStream',
  'Map.groupBy',
  'Object.groupBy',
  'Object.hasOwn',
  'Promise.withResolvers',
  'Set.prototype.union',
  'String.prototype.isWellFormed',
  'structuredClone',
  'WeakRef',
];

function hasFeature(path: string): boolean {
  const getMember = (owner: unknown, key: string): unknown => Object(owner)[key];
  return typeof globalThis === 'object' && path.split('.').reduce(getMember, globalThis) !== undefined;
}

/**
 * Returns the message for a browser that lacks a required feature, or `undefined` in a supported browser.
 * It runs in the browsers that it rejects, so it may call only ES2017 built-ins.
 */
export function getUnsupportedBrowserMessage(): string | undefined {
  const missingFeature = REQUIRED_FEATURES.find((path) => !hasFeature(path));
  if (missingFeature === undefined) return undefined;
  const browsers = Object.entries(MINIMUM_BROWSER_VERSIONS).map((entry) => entry.join(' '));
  return (
    `This browser is too old for Kindling: it lacks ${missingFeature}. Update it to ` +
    `${browsers.slice(0, -1).join(', ')} or ${browsers[browsers.length - 1]}, or a later version. ` +
    `On an iPhone or iPad, every browser needs iOS or iPadOS ${MINIMUM_BROWSER_VERSIONS.Safari}.`
  );
}
