import { getObjectKind } from './kinds.ts';

const MAX_FORMAT_DEPTH = 12;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

function quoteString(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  return `'${escaped.replace(/\\.|'/g, (part) => (part === '\\"' ? '"' : part === "'" ? "\\'" : part))}'`;
}

/** Placeholder for the value of an accessor property that was not invoked. */
const ACCESSOR = Symbol('accessor');

/** Reads an own or inherited data property, and invokes no getter. */
function peekProperty(object: object, key: PropertyKey): unknown {
  for (let owner: object | null = object; owner; owner = Object.getPrototypeOf(owner)) {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    if (descriptor) return 'value' in descriptor ? descriptor.value : ACCESSOR;
  }
  return undefined;
}

/**
 * Formats any value on one line, in literal syntax, truncated after about `maxLength` characters.
 * Unless `runsUserCode`, it calls no getter, iterator or `toString` that the value defines.
 */
export function formatValue(root: unknown, maxLength = 100_000, runsUserCode = true): string {
  let remainingLength = maxLength;
  const ancestors: unknown[] = [];
  const getProperty: typeof peekProperty = runsUserCode ? Reflect.get : peekProperty;
  const getText = (owner: unknown, key: string): string => {
    const text = owner ? getProperty(owner, key) : undefined;
    return typeof text === 'string' ? text : '';
  };

  const countText = (text: string): string => {
    remainingLength -= text.length + 2;
    return text;
  };

  const formatList = <T>(items: Iterable<T>, size: number, formatItem: (item: T) => string): string => {
    const formattedItems: string[] = [];
    for (const item of items) {
      if (remainingLength <= 0)
        return [...formattedItems, `… ${size - formattedItems.length} more`].join(', ');
      formattedItems.push(formatItem(item));
    }
    return formattedItems.join(', ');
  };

  const formatObject = (value: object): string => {
    const wrapInBraces = (content: string): string => (content ? `{ ${content} }` : '{}');
    const formatElements = (length: number): string =>
      formatList(Array.prototype.keys.call({ length }), length, (index) =>
        formatPart(getProperty(value, index)),
      );
    if (Array.isArray(value)) return `[${formatElements(value.length)}]`;
    if (value instanceof Date) {
      const time = Date.prototype.getTime.call(value);
      return countText(Number.isNaN(time) ? 'Invalid Date' : new Date(time).toISOString());
    }
    if (value instanceof Error)
      return countText(
        runsUserCode ? String(value) : `${getText(value, 'name')}: ${getText(value, 'message')}`,
      );
    if (value instanceof RegExp) return countText(String(new RegExp(value)));
    if (value instanceof Promise) return countText('Promise');
    if (value instanceof Set)
      return `Set ${wrapInBraces(formatList(Set.prototype.values.call(value), Reflect.get(Set.prototype, 'size', value), formatPart))}`;
    if (value instanceof Map) {
      const [entries, size] = [Map.prototype.entries.call(value), Reflect.get(Map.prototype, 'size', value)];
      return `Map ${wrapInBraces(formatList(entries, size, ([key, part]) => `${formatPart(key)} => ${formatPart(part)}`))}`;
    }
    const kind = getObjectKind(value);
    const className = getText(getProperty(value, 'constructor'), 'name') || 'Object';
    if (kind === 'typedArray') return `${className} [${formatElements((value as Float64Array).length)}]`;
    if (
      runsUserCode &&
      !kind &&
      typeof value.toString === 'function' &&
      value.toString !== Object.prototype.toString
    ) {
      return countText((value as { toString(): string }).toString());
    }
    const names = Object.keys(value);
    const content = formatList(names, names.length, (name) => {
      return `${countText(IDENTIFIER.test(name) ? name : quoteString(name))}: ${formatPart(getProperty(value, name))}`;
    });
    return `${kind ? '' : `${className} `}${wrapInBraces(content)}`;
  };

  const formatPart = (value: unknown): string => {
    if (typeof value === 'string') {
      const maxStringLength = Math.max(remainingLength, 8);
      return countText(
        quoteString(value.length > maxStringLength ? `${value.slice(0, maxStringLength)}…` : value),
      );
    }
    if (typeof value === 'bigint') return countText(`${value}n`);
    if (value === ACCESSOR) return countText('[Getter]');
    if (typeof value === 'function') return countText(`[${`Function ${getText(value, 'name')}`.trim()}]`);
    if (typeof value !== 'object' || value === null)
      return countText(Object.is(value, -0) ? '-0' : String(value));
    if (ancestors.includes(value)) return countText('[Circular]');
    if (ancestors.length === MAX_FORMAT_DEPTH) return countText('…');
    remainingLength -= 2;
    ancestors.push(value);
    const text = formatObject(value);
    ancestors.pop();
    return text;
  };

  return formatPart(root);
}

/** Formats `value` for an error message, truncated to about 60 characters. */
export function formatExcerpt(value: unknown): string {
  return formatValue(value, 60);
}
