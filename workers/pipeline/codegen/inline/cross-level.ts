import type { LoopWriter } from '../loop-writer.ts';
import { toSource, toVariable, type Value } from '../values.ts';
import { Inliner } from './inliner.ts';
import { createSpan, createTokens } from './text-values.ts';

/**
 * Saves the variables of `value` in the loop's state. The result is to be called after `openLevel`, and returns the
 * same value for the new level. Each iteration allocates its own copy of a virtual value.
 */
export function saveValue(loop: LoopWriter, value: Value): () => Value {
  switch (value.kind) {
    case 'compound': {
      const parts = value.parts.map((part) => saveValue(loop, part));
      return () =>
        loop.createCompound(
          parts.map((restore) => restore()),
          value.fields,
        );
    }
    case 'span':
    case 'tokens': {
      const { buffer, ...range } = value.kind === 'span' ? value : value.text;
      const [start, end] = [saveIndex(loop, range.start), saveIndex(loop, range.end)];
      return () => {
        const span = createSpan(loop, buffer, start, end);
        if (value.kind === 'span') return span;
        return new Inliner(loop, undefined).convertTokens(
          createTokens(loop, span, value.splitter),
          value.converter,
        );
      };
    }
    case 'sequence':
      // Any use of it in the new level makes the function not inlinable.
      return () => value;
    default: {
      const saved =
        value.kind === 'variable' && value.isInvariant
          ? value
          : toVariable(saveSource(loop, toSource(value)));
      return () => saved;
    }
  }
}

/** Like `saveSource`, for a 32-bit integer. */
export function saveIndex(loop: LoopWriter, source: string, initial?: string): string {
  const name = loop.declareIndex(initial);
  loop.emit(`${name} = ${source};`);
  return name;
}

/** Returns a state variable that is assigned `source`. */
export function saveSource(loop: LoopWriter, source: string, initial?: string): string {
  const name = loop.declareState(initial);
  loop.emit(`${name} = ${source};`);
  return name;
}
