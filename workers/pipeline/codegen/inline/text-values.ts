/** Emits the operations on text that need no string: on ranges of a `TextBuffer`. */
import { createSplitter } from '../../../text/splitter.ts';
import type { LoopWriter } from '../loop-writer.ts';
import {
  type BufferVariable,
  getSpanArguments,
  type Span,
  type Tokens,
  toSource,
  type Value,
  type Variable,
} from '../values.ts';

/** A longer string is left to the engine's own `split`, so that no loop retains a large buffer. */
const MAX_BUFFERED_LENGTH = 2 ** 16;

export function createSpan(loop: LoopWriter, buffer: BufferVariable, start: string, end: string): Span {
  return { kind: 'span', buffer, start, end, memoize: loop.createMemoizer() };
}

/** Declares a buffer that holds the text of each batch of lines. `onBytes` is called if its bytes are required. */
export function declareLineBuffer(loop: LoopWriter, onBytes: () => void): BufferVariable {
  const name = loop.declareState('new TextBuffer()', false);
  const load = { text: `${name}.loadEncoded(batch, false);` };
  loop.onStart.push(load);
  let lowerCase: { buffer: BufferVariable; isLoaded: string } | undefined;
  return {
    name,
    hasBytes: false,
    requireBytes() {
      this.hasBytes = true;
      load.text = `${name}.loadEncoded(batch, true);`;
      onBytes();
    },
    getLowerCase() {
      if (lowerCase) return lowerCase;
      this.requireBytes();
      const buffer = declareBuffer(loop);
      return (lowerCase = {
        buffer,
        isLoaded: loop.declareBatchValue(`${buffer.name}.loadLowerCase(${name})`),
      });
    },
  };
}

/** A sink may not declare state, and its buffer holds nothing between records. */
function declareBuffer(loop: LoopWriter): BufferVariable {
  const source = 'new TextBuffer()';
  const name = loop.stepIndex < 0 ? loop.declareConstant(source) : loop.declareState(source, false);
  return { name, hasBytes: true, requireBytes() {} };
}

/** Copies any other value to a buffer of its own. Bails out if it is not a string. */
function toSpan(loop: LoopWriter, value: Value, getBailout: () => string): Span {
  if (value.kind === 'span') return value;
  const [text, buffer] = [loop.materialize(value), declareBuffer(loop)];
  loop.emit(`if (typeof ${text} !== 'string' || ${text}.length > ${MAX_BUFFERED_LENGTH}) ${getBailout()}`);
  loop.emit(`${buffer.name}.load(${text});`);
  return createSpan(loop, buffer, '0', loop.bind(`${text}.length`));
}

/** The result of `receiver.split(pattern)` or `receiver.match(pattern)`, if a `Splitter` can compute it. */
export function emitSplit(
  loop: LoopWriter,
  receiver: Value,
  pattern: Value,
  { isMatch, getBailout }: { isMatch: boolean; getBailout: () => string },
): Tokens | undefined {
  const splitter = pattern.kind === 'variable' && createSplitter(pattern.constant, isMatch);
  if (!splitter) return undefined;
  const text = toSpan(loop, receiver, getBailout);
  text.buffer.requireBytes();
  return createTokens(loop, text, loop.declareLiteral(splitter));
}

/** Emits a scan that finds only as many tokens as later code asks for. */
export function createTokens(loop: LoopWriter, text: Span, splitter: string): Tokens {
  const scan = loop.emitPlaceholder();
  const ranges: { start: string; end: string }[] = [];
  const getSpan = (index: number): Span => {
    while (ranges.length <= index) {
      const [start, end, previous] = [loop.declareVariable(), loop.declareVariable(), ranges.at(-1)];
      const startSource = previous ? generateNextStart(splitter, text, previous.end) : text.start;
      scan.text += `${start} = ${startSource}; ${end} = ${splitter}.findTokenEnd(${getSpanArguments({ ...text, start })});\n`;
      ranges.push({ start, end });
    }
    return createSpan(loop, text.buffer, ranges[index].start, ranges[index].end);
  };
  return { kind: 'tokens', text, splitter, getSpan, getElement: getSpan, memoize: loop.createMemoizer() };
}

export function generateNextStart(splitter: string, text: Span, tokenEnd: string): string {
  return `${splitter}.findNextStart(${getSpanArguments({ ...text, start: tokenEnd })})`;
}

/** An expression that is true if `span` is strictly equal to `other`. */
export function generateEquality({ buffer, start, end }: Span, other: string): string {
  buffer.requireBytes();
  return `typeof ${other} === 'string' && ${end} - ${start} === ${other}.length && ${buffer.name}.startsWith(${start}, ${end}, ${other})`;
}

/** `parser(span, ...radix)`, where `parser` is `Number`, `parseFloat`, `parseInt` or `+`, and a radix is 10. */
export function emitNumberParse(loop: LoopWriter, span: Span, parser: string, ...radix: string[]): Variable {
  span.buffer.requireBytes();
  const decimal = loop.bind(`${span.buffer.name}.parseDecimal(${span.start}, ${span.end})`);
  const result = parser.endsWith('parseInt') ? `Math.trunc(${decimal})` : decimal;
  return loop.bindVariable(
    `${decimal} === ${decimal} ? ${result} : ${parser}(${[toSource(span), ...radix].join()})`,
  );
}

/** The result of `span[name](...args)`, if that needs no string. */
export function emitSpanMethod(
  loop: LoopWriter,
  span: Span,
  name: string,
  args: Value[],
  bailout: string | undefined,
): Value | undefined {
  const { buffer, start, end } = span;
  const [first] = args;
  if (
    name === 'startsWith' &&
    args.length === 1 &&
    first.kind === 'variable' &&
    typeof first.constant === 'string'
  ) {
    buffer.requireBytes();
    return loop.bindVariable(`${buffer.name}.startsWith(${start}, ${end}, ${first.source})`);
  }
  if (name === 'trim') {
    buffer.requireBytes();
    const trimmedStart = loop.bind(`${buffer.name}.findTrimmedStart(${start}, ${end})`);
    return createSpan(
      loop,
      buffer,
      trimmedStart,
      loop.bind(`${buffer.name}.findTrimmedEnd(${trimmedStart}, ${end})`),
    );
  }
  if (name !== 'toLowerCase' || !buffer.getLowerCase || !bailout) return undefined;
  const lowerCase = buffer.getLowerCase();
  loop.emit(`if (!${lowerCase.isLoaded}) ${bailout}`);
  return createSpan(loop, lowerCase.buffer, start, end);
}
