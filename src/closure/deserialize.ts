import { ValueMap } from '../data/value-map.ts';
import { resolveBuiltin } from './builtins.ts';
import { findReachableNodes, getClosureParts } from './graph-traversal.ts';
import { instantiateFunction } from './instantiate.ts';
import {
  type FunctionDescriptor,
  FIRST_VARIABLE_SLOT,
  HOLE,
  type Integrity,
  type NodeDescriptor,
  type ObjectGraph,
  PROPERTY_SLOT_COUNT,
  PropertyFlag,
  type SerializedFunction,
} from './serialized-function.ts';
import type { Handle } from './handle.ts';

export { locateError } from './instantiate.ts';

/** The task's callbacks for deserialization. Use one object for all the functions of a task. */
export interface DeserializationHost {
  resolveHandle(handle: Handle): unknown;
  warn(message: string): void;
  /** Returns an expression to evaluate in place of a function's `source`. It is equivalent, and has the same lines. */
  overrideSource?(source: string): string | undefined;
}

const readersByHost = new WeakMap<DeserializationHost, Map<ObjectGraph, GraphReader>>();

/** Returns the function itself, with no wrapper. Each `host` gets one fresh copy of the variables in a graph. */
export function deserializeFunction(
  { payload, root }: SerializedFunction,
  host: DeserializationHost,
): Function {
  if (!readersByHost.has(host)) readersByHost.set(host, new Map());
  const readers = readersByHost.get(host)!;
  if (!readers.has(payload)) readers.set(payload, new GraphReader(payload, host));
  return readers.get(payload)!.read(root) as Function;
}

/** The variables of the function at `node`, which has been deserialized for `host`, as they were captured. */
export function getCapturedVariables(
  payload: ObjectGraph,
  node: number,
  host: DeserializationHost,
): Map<string, unknown> {
  return readersByHost.get(host)!.get(payload)!.getVariables(node);
}

const MISSING = Symbol('hole');

/** Creates every node empty and then fills them, which preserves cycles and shared references. */
class GraphReader {
  readonly #graph: ObjectGraph;
  readonly #host: DeserializationHost;
  readonly #instances: unknown[];
  /** The graph's slots, with nodes in place of their indexes. */
  readonly #values: unknown[];
  readonly #isFilled: Uint8Array;
  readonly #unbound = new Map<number, Generator<Function, void, unknown[]>>();
  readonly #cells: unknown[] = [];

  constructor(graph: ObjectGraph, host: DeserializationHost) {
    this.#graph = graph;
    this.#host = host;
    this.#instances = new Array<unknown>(graph.nodes.length);
    this.#values = graph.slots.slice();
    this.#isFilled = new Uint8Array(graph.nodes.length);
  }

  /** Builds only what `root` reaches and no earlier call has built. */
  read(root: number): unknown {
    const { nodes, descriptors, slots, links, linkStarts } = this.#graph;
    const reached = findReachableNodes(this.#graph, [root], this.#isFilled.slice());
    for (const node of reached) {
      for (let link = linkStarts[node]; link < linkStarts[node + 1]; link++) {
        const target = slots[links[link]] as number;
        this.#values[links[link]] = target === HOLE ? MISSING : this.#getInstance(target);
      }
    }
    const value = this.#getInstance(root);

    // A by-value map hashes its keys, so they must be filled first.
    const valueMaps: number[] = [];
    for (const node of reached) {
      if (descriptors[nodes[node]].kind === 'valueMap') valueMaps.push(node);
      else this.#fillNode(node);
    }
    for (const node of valueMaps.reverse()) this.#fillNode(node);
    return value;
  }

  getVariables(node: number): Map<string, unknown> {
    const { nodes, descriptors, starts } = this.#graph;
    const descriptor = descriptors[nodes[node]];
    const names = descriptor.kind === 'function' ? descriptor.variables : [];
    return new Map(
      names.map((name, index) => [name, this.#values[starts[node] + FIRST_VARIABLE_SLOT + index]]),
    );
  }

  #getInstance(node: number): unknown {
    return (this.#instances[node] ??= this.#createInstance(
      node,
      this.#graph.descriptors[this.#graph.nodes[node]],
    ));
  }

  /** The class, function or buffer in a node's first slot, which must exist before the node can. */
  #getPrerequisite(node: number): Function | undefined {
    const link = this.#graph.slots[this.#graph.starts[node]];
    return typeof link === 'number' ? (this.#getInstance(link) as Function) : undefined;
  }

  #createInstance(node: number, descriptor: NodeDescriptor): unknown {
    switch (descriptor.kind) {
      case 'array':
        return [];
      case 'object':
        return {};
      case 'set':
        return new Set();
      case 'map':
        return new Map();
      case 'valueMap':
        return new ValueMap();
      case 'instance':
        return Object.create(this.#getPrerequisite(node)?.prototype ?? null);
      case 'prototype':
        return this.#getPrerequisite(node)!.prototype;
      case 'view':
        return new (resolveBuiltin(descriptor.type) as new (...args: unknown[]) => unknown)(
          this.#getPrerequisite(node),
          descriptor.byteOffset,
          descriptor.length,
        );
      case 'date':
        return new Date(this.#graph.slots[this.#graph.starts[node]] as number);
      case 'regExp':
        return new RegExp(descriptor.source, descriptor.flags);
      case 'flat':
        return descriptor.copy.slice();
      case 'symbol':
        return Symbol.for(descriptor.key);
      case 'builtin':
        return resolveBuiltin(descriptor.path);
      case 'handle': {
        const { handle } = descriptor;
        if (handle.kind !== 'accumulator') return this.#host.resolveHandle(handle);
        return this.#host.resolveHandle({ ...handle, add: this.#getPrerequisite(node) as typeof handle.add });
      }
      case 'closure': {
        this.#warnOfAssignments(descriptor.assignedVariables);
        const [factory, variables] = getClosureParts(this.#graph, node).map((part) => this.read(part));
        return (factory as Function)(variables);
      }
      case 'function': {
        this.#warnOfAssignments(descriptor.assignedVariables);
        const { fn: instance, binder } = instantiateFunction(
          descriptor,
          this.#host,
          this.#getPrerequisite(node) ?? null,
          this.#createAccessors(descriptor),
          this.#graph.nodes.length === 1 && !this.#graph.propertyStarts.has(node),
          this.#host.overrideSource?.(descriptor.source),
        );
        if (binder) this.#unbound.set(node, binder);
        return instance;
      }
    }
  }

  #fillNode(node: number): void {
    // The `read` for a closure's variables may have filled it.
    if (this.#isFilled[node]) return;
    this.#isFilled[node] = 1;
    const values = this.#values;
    const { nodes, descriptors, starts, propertyStarts } = this.#graph;
    const descriptor = descriptors[nodes[node]];
    const instance = this.#instances[node];
    const start = starts[node];
    const propertyStart = propertyStarts.get(node);
    const end = propertyStart ?? starts[node + 1];
    switch (descriptor.kind) {
      case 'array':
        for (let i = start, array = instance as unknown[]; i < end; i++) {
          if (values[i] === MISSING) array.length++;
          else array.push(values[i]);
        }
        break;
      case 'object':
        for (let i = start; i < end; i++)
          (instance as Record<string, unknown>)[descriptor.keys[i - start]] = values[i];
        break;
      case 'set':
        for (let i = start; i < end; i++) (instance as Set<unknown>).add(values[i]);
        break;
      case 'map':
      case 'valueMap':
        for (let i = start; i < end; i += 2)
          (instance as Map<unknown, unknown>).set(values[i], values[i + 1]);
        break;
      case 'instance':
        for (let i = start + 1; i < end; i += 2)
          defineField(instance as object, values[i] as string, values[i + 1]);
        break;
      case 'function': {
        const variables = values.slice(start + FIRST_VARIABLE_SLOT, end);
        for (const [name, cell] of descriptor.sharedVariables)
          this.#cells[cell] = variables[descriptor.variables.indexOf(name)];
        this.#unbound.get(node)?.next(variables);
        break;
      }
    }
    if (propertyStart === undefined) return;
    const isFromClass =
      descriptor.kind === 'prototype' || (descriptor.kind === 'function' && descriptor.isClass);
    restoreProperties(instance as object, values.slice(propertyStart, starts[node + 1]), isFromClass);
  }

  #createAccessors({ sharedVariables }: FunctionDescriptor): object | undefined {
    if (sharedVariables.length === 0) return undefined;
    const accessors = Object.create(null);
    for (const [name, cell] of sharedVariables) {
      Object.defineProperty(accessors, name, {
        get: () => this.#cells[cell],
        set: (value) => {
          this.#cells[cell] = value;
        },
      });
    }
    return accessors;
  }

  #warnOfAssignments(assignedVariables: string[]): void {
    for (const name of assignedVariables) {
      this.#host.warn(
        `A function assigns to the outside variable \`${name}\`. Each task changes its own copy, and the driver's ` +
          'stays as it was. To count or sum across tasks, use sc.accumulator().',
      );
    }
  }
}

/** `slots` are described at `propertyStarts`. A class's definition may have made members that the driver deleted. */
function restoreProperties(object: object, slots: unknown[], isFromClass: boolean): void {
  const deletedKeys = new Set<unknown>(isFromClass ? Reflect.ownKeys(object) : []);
  for (let i = 1; i < slots.length; i += PROPERTY_SLOT_COUNT) {
    const [key, flags, value, set] = slots.slice(i, i + PROPERTY_SLOT_COUNT) as [
      string,
      number,
      never,
      never,
    ];
    const descriptor: PropertyDescriptor = {
      enumerable: !!(flags & PropertyFlag.enumerable),
      configurable: !!(flags & PropertyFlag.configurable),
    };
    if (flags & PropertyFlag.accessor) Object.assign(descriptor, { get: value, set });
    else if (flags & PropertyFlag.data || 'value' in Object.getOwnPropertyDescriptor(object, key)!) {
      descriptor.writable = !!(flags & PropertyFlag.writable);
    }
    if (flags & PropertyFlag.data) descriptor.value = value;
    Object.defineProperty(object, key, descriptor);
    deletedKeys.delete(key);
  }
  for (const key of deletedKeys) Reflect.deleteProperty(object, key as PropertyKey);
  const integrity = slots[0] as Integrity;
  if (integrity) (Object[integrity] as (object: object) => void)(object);
}

function defineField(object: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
