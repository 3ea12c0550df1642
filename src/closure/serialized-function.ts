import type { Handle } from './handle.ts';

/** A serialized user function. It is structured-cloneable. */
export interface SerializedFunction {
  runtime: 'js';
  /** Identifies the code and not the variables: the source text, or a built-in's path. */
  code: string;
  /** The functions of one action share a graph, unless they have a `name`. */
  payload: ObjectGraph;
  /** The function's node in `payload`. */
  root: number;
  /** Set only for a function that captures no values. Equal for functions with equal source and location. */
  name?: string;
}

/**
 * Functions and everything that they reach, flattened so that depth is unlimited and cloning is fast.
 * Each object or function is a node.
 */
export interface ObjectGraph {
  /** For each node, its index in `descriptors`. Nodes of the same shape share an entry. */
  nodes: number[];
  descriptors: NodeDescriptor[];
  /** The parts of all nodes, end to end. Those of node `n` run from `starts[n]` to `starts[n + 1]`. */
  slots: unknown[];
  starts: number[];
  /** The slots that hold a node's index, or `HOLE`, in place of a primitive. */
  links: number[];
  /** The links of node `n` run from `linkStarts[n]` to `linkStarts[n + 1]`. */
  linkStarts: number[];
  /**
   * For a node that its descriptor does not fully describe, the index of the slot with its `Integrity`. The node's
   * remaining slots are `PROPERTY_SLOT_COUNT` for each property: key, `PropertyFlag`s, value or getter, and setter.
   */
  propertyStarts: Map<number, number>;
}

/** The method of `Object` to apply to a node once it is complete. */
export type Integrity = 'freeze' | 'preventExtensions' | undefined;

export const PROPERTY_SLOT_COUNT = 4;
export const PropertyFlag = { writable: 1, enumerable: 2, configurable: 4, data: 8, accessor: 16 } as const;

/** Stands for a missing element of a sparse array. */
export const HOLE = -1;

export type NodeDescriptor =
  /** Slots: the elements, or keys and values in turn. */
  | { kind: 'array' | 'set' | 'map' | 'valueMap' }
  /** Slots: a value for each key. */
  | { kind: 'object'; keys: string[] }
  /** Slots: the class or `null`, then keys and values in turn. */
  | { kind: 'instance' }
  /** Slot: the class whose `prototype` this is. */
  | { kind: 'prototype' }
  /** Slot: the buffer. `type` names a typed array's class or `DataView`. */
  | { kind: 'view'; type: string; byteOffset: number; length: number }
  /** Slot: the time. */
  | { kind: 'date' }
  | { kind: 'regExp'; source: string; flags: string }
  /** A buffer or a long array of primitives. */
  | { kind: 'flat'; copy: { slice(): unknown } }
  | { kind: 'symbol'; key: string }
  | { kind: 'builtin'; path: string }
  /** Slot: an accumulator's `add`. */
  | { kind: 'handle'; handle: Handle }
  /** A call of `closure()`. Slots: the factory and its variables. */
  | { kind: 'closure'; assignedVariables: string[] }
  | FunctionDescriptor;

/** Slots: the class that it extends, the `prototype` of a class, then a value for each variable. */
export interface FunctionDescriptor {
  kind: 'function';
  /** An expression, in which `PARENT_CLASS` stands for what a class extends. */
  source: string;
  isClass: boolean;
  hasAddedProperties: boolean;
  variables: string[];
  assignedVariables: string[];
  /** Variables that several functions capture and one of them assigns, each with the index of its shared cell. */
  sharedVariables: [variable: string, cell: number][];
  /** In the format that `getSourceLine` reads. */
  sourceLocation: string | undefined;
}

export const FIRST_VARIABLE_SLOT = 2;
export const PARENT_CLASS = '__kindling_parent';
