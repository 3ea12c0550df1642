/**
 * A loop is compiled for the current state of its sink, such as a table that holds only small integers. A record that
 * violates those assumptions is passed to a method of the sink, and the loop pauses. If the specialization has then
 * changed, a new loop resumes from the old one's position.
 */
import type { KeyLookup } from '../../keys/key-table.ts';
import type { RecordSchema, ScalarType } from '../../memory/record-schema.ts';
import type { Sink } from '../sink.ts';

export type SinkSpecialization =
  | { op: 'add' }
  | { op: 'addPair' }
  | { op: 'fold'; totalType: 'empty' | 'number' | 'any' }
  | { op: 'combine'; lookup: KeyLookup; combinerType: RecordSchema; countsKeys: boolean }
  | { op: 'columns'; lookup: KeyLookup | undefined; keyType: ScalarType; valueType: ScalarType }
  | { op: 'write'; keyed: boolean; acceptsEncodedKeys: boolean; schema: RecordSchema | undefined };

export type SpecializationOf<Op extends Sink['op']> = Extract<SinkSpecialization, { op: Op }>;

// Constants, because such a sink may pause the loop after every record.
const ADD: SinkSpecialization = { op: 'add' };
const ADD_PAIR: SinkSpecialization = { op: 'addPair' };

export function getSpecialization(sink: Sink): SinkSpecialization {
  switch (sink.op) {
    case 'add':
      return ADD;
    case 'addPair':
      return ADD_PAIR;
    case 'fold':
      return {
        op: 'fold',
        totalType: !sink.hasTotal ? 'empty' : typeof sink.total === 'number' ? 'number' : 'any',
      };
    case 'combine':
      return {
        op: 'combine',
        lookup: sink.table.lookup,
        combinerType: sink.combiners.type,
        countsKeys: !!sink.keyCounter?.isCounting(sink.table.size),
      };
    case 'columns':
      return {
        op: 'columns',
        lookup: sink.table?.lookup,
        keyType: sink.keys.type,
        valueType: sink.values.type,
      };
    case 'write': {
      const { keyed, acceptsEncodedKeys, blocks } = sink;
      return { op: 'write', keyed, acceptsEncodedKeys, schema: blocks.schema };
    }
  }
}

/** Compares two specializations of one sink. */
export function isSameSpecialization(a: Record<string, unknown>, b: Record<string, unknown>): boolean {
  if (a === b) return true;
  for (const field in a) if (a[field] !== b[field]) return false;
  return true;
}
