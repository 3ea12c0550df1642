/**
 * What the code generator knows about a value in a loop. Every kind but `variable` is virtual: its parts are in
 * variables, and it is allocated only where `toSource` is called for it.
 */
import type { FunctionExpression } from '../../../src/plan/expression.ts';

export type Value = Variable | EncodedKey | Compound | Span | Tokens | Sequence;

/** `source` is a variable, a literal or another expression that is safe to evaluate repeatedly. */
export interface Variable {
  kind: 'variable';
  source: string;
  /** Its value, if that is a string, a number or a regular expression that is known to the code generator. */
  constant?: string | number | RegExp;
  /** Whether `source` has the same value in every level of the loop. */
  isInvariant?: boolean;
  /** Set for a captured function. */
  helper?: { fn: FunctionExpression; scope: Scope };
}

/** The variable `source` holds a key or `ENCODED_KEY`, so it must be decoded before another key is encoded. */
export interface EncodedKey {
  kind: 'encodedKey';
  source: string;
}

/** Wraps the expression that allocates a virtual value, so that all of its uses get one object. */
export type Memoizer = (source: string) => string;

/** An array, or with `fields` a plain object. */
export interface Compound {
  kind: 'compound';
  parts: Value[];
  fields: string[] | undefined;
  memoize: Memoizer;
}

/** A `TextBuffer` in a loop. */
export interface BufferVariable {
  name: string;
  /** Whether its `bytes` are loaded. A buffer of file lines loads them only after `requireBytes`. */
  hasBytes: boolean;
  requireBytes(): void;
  /** For file lines: a buffer with the same text in lower case, and a variable that is false if there is none. */
  getLowerCase?(): { buffer: BufferVariable; isLoaded: string };
}

/** The substring of `buffer` between the variables `start` and `end`. */
export interface Span {
  kind: 'span';
  buffer: BufferVariable;
  start: string;
  end: string;
  memoize: Memoizer;
}

/** The result of `text.split(…)`, or of `text.split(…).map(converter)` for a `converter` that cannot throw. */
export interface Tokens {
  kind: 'tokens';
  text: Span;
  /** The variable of a `Splitter`. */
  splitter: string;
  converter?: { fn: FunctionExpression; source: string };
  /** Scans up to the token at `index`. Its `start` exceeds `text.end` if there are fewer. */
  getSpan(index: number): Span;
  /** The token at `index`, which must exist, after `converter`. */
  getElement(index: number): Value;
  memoize: Memoizer;
}

export type Scope = ReadonlyMap<string, Value>;

/** Calls of `map` and `filter` on `list`, which run when a `flatMap` iterates the result. It cannot be allocated. */
export interface Sequence {
  kind: 'sequence';
  /** A variable holds an array with no holes. */
  list: Tokens | Variable;
  calls: { method: string; fn: FunctionExpression; scope: Scope }[];
  /** If true, it stands for `null` when it is empty, as the result of `match` does. */
  isNullable?: boolean;
}

/** Thrown while a function is inlined, to generate the loop again with a call of that function. */
export const NOT_INLINABLE = new Error('The function cannot be inlined.');

export const toVariable = (source: string): Variable => ({ kind: 'variable', source });

export const isPair = (value: Value): value is Compound =>
  value.kind === 'compound' && !value.fields && value.parts.length === 2;

/** An expression for `value`, which allocates it if it is virtual. `isRecord` is whether it is a whole record. */
export function toSource(value: Value, isRecord = false): string {
  switch (value.kind) {
    case 'variable':
      return value.source;
    case 'encodedKey':
      return `(${value.source} = decodeKey(${value.source}))`;
    case 'compound': {
      const parts = value.parts.map((part) => toSource(part));
      const entries = value.fields?.map((field, index) => `${JSON.stringify(field)}: ${parts[index]}`);
      if (entries) return value.memoize(`{ ${entries.join()} }`);
      return value.memoize(isRecord && isPair(value) ? `createPair(${parts.join()})` : `[${parts.join()}]`);
    }
    case 'span':
      return value.memoize(`${value.buffer.name}.text.slice(${value.start}, ${value.end})`);
    case 'tokens': {
      const array = `${value.splitter}.toArray(${getSpanArguments(value.text)})`;
      return value.memoize(value.converter ? `${array}.map(${value.converter.source})` : array);
    }
    case 'sequence':
      throw NOT_INLINABLE;
  }
}

export const getSpanArguments = ({ buffer, start, end }: Span): string => `${buffer.name}, ${start}, ${end}`;

/** The parts of `value` at any depth that are not compounds. */
export const getLeaves = (value: Value): Value[] =>
  value.kind === 'compound' ? value.parts.flatMap(getLeaves) : [value];
