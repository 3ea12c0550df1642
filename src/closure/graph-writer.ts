import { BY_VALUE, getObjectKind, type TypedArray } from '../data/kinds.ts';
import { getBuiltinPath } from './builtins.ts';
import { CAPTURE, type Capture, getCapture } from './capture.ts';
import { getClosureDefinition } from './closure.ts';
import { getPathSegments } from './graph-path.ts';
import { findReachableNodes, getClosureParts } from './graph-traversal.ts';
import {
  getParentClass,
  getPrototypeOwner,
  inspectFunction,
  isAsync,
  readCapturedVariables,
  getPlainClass,
} from './inspect.ts';
import { getSourceLine } from './source-location.ts';
import {
  ArrayPropertyReader,
  assertNoComputedProperties,
  getAssignableKeys,
  isOrdinary,
  type Property,
  readFunctionProperties,
  readObjectProperties,
  readProperties,
} from './properties.ts';
import * as problems from './problems.ts';
import {
  type FunctionDescriptor,
  HOLE,
  type Integrity,
  type NodeDescriptor,
  type ObjectGraph,
  PropertyFlag,
} from './serialized-function.ts';
import { findFunctionsSharingBinding } from './enclosing-scope.ts';
import { type Handle, TO_HANDLE, type HandleProvider } from './handle.ts';

export type HandleListener = (provider: object, handle: Handle) => void;

/** A function that was passed to an operator. The nodes that it is the first to reach follow its own. */
interface Root {
  node: number;
  operator: string;
  /** The source location of the first function there that has one. */
  sourceLocation?: string;
}

type Node = object | symbol;

const isNode = (value: unknown): value is Node =>
  typeof value === 'object' ? value !== null : typeof value === 'function' || typeof value === 'symbol';

const isAddedToFunction = ([key]: Property): boolean => key !== 'name' && key !== 'length' && key !== CAPTURE;

/** From this length on, an array of primitives is copied whole, without slots. */
const MIN_FLAT_ARRAY_LENGTH = 64;

/** The descriptors that many nodes share. */
const SHARED_DESCRIPTORS = {
  array: { kind: 'array' },
  set: { kind: 'set' },
  map: { kind: 'map' },
  valueMap: { kind: 'valueMap' },
  date: { kind: 'date' },
  instance: { kind: 'instance' },
  prototype: { kind: 'prototype' },
} as const;

export function createEmptyGraph(): ObjectGraph {
  return {
    nodes: [],
    descriptors: [],
    slots: [],
    starts: [0],
    links: [],
    linkStarts: [0],
    propertyStarts: new Map(),
  };
}

/**
 * Takes a snapshot of everything that some functions reach, breadth first, so that depth costs no stack. A value that
 * several of them reach is copied once.
 */
export class GraphWriter {
  readonly graph = createEmptyGraph();
  readonly #arrayProperties = new ArrayPropertyReader();
  readonly #queue: Node[] = [];
  readonly #nodeIndexes = new Map<Node, number>();
  readonly #descriptorIndexes = new Map<NodeDescriptor, number>();
  /** Object descriptors by their first key: enough to find the shape of a record in a long array again. */
  readonly #shapes = new Map<string | undefined, NodeDescriptor & { kind: 'object' }>();
  readonly #capturingFunctions: { capture: Capture; descriptor: FunctionDescriptor }[] = [];
  readonly #roots: Root[] = [];
  /** The results of `closure()` that other nodes refer to, and that are yet to be checked for a cycle. */
  readonly #linkedClosures = new Set<Node>();
  readonly #onHandle: HandleListener;

  constructor(onHandle: HandleListener) {
    this.#onHandle = onHandle;
  }

  /** Returns the node index of `fn`. */
  addRoot(fn: Function, operator: string): number {
    if (this.#nodeIndexes.has(fn)) return this.#nodeIndexes.get(fn)!;
    const { nodes, descriptors, slots, starts, links, linkStarts } = this.graph;
    const root = this.#queue.push(fn) - 1;
    this.#nodeIndexes.set(fn, root);
    this.#roots.push({ node: root, operator });
    while (nodes.length < this.#queue.length) {
      const descriptor = this.#visitWithErrorContext(this.#queue[nodes.length]);
      if (!this.#descriptorIndexes.has(descriptor))
        this.#descriptorIndexes.set(descriptor, descriptors.push(descriptor) - 1);
      nodes.push(this.#descriptorIndexes.get(descriptor)!);
      starts.push(slots.length);
      linkStarts.push(links.length);
    }
    return root;
  }

  /** For a root that the caller sends apart from the graph: whatever else reaches it gets a new node. */
  detachRoot(fn: Function): void {
    this.#nodeIndexes.delete(fn);
  }

  /** Does the work that depends on all roots. Call it before the graph is read, and again after adding more. */
  finish(): void {
    const sources = this.graph.descriptors.flatMap((descriptor) =>
      descriptor.kind === 'function' ? [descriptor.source] : [],
    );
    const [array, key] = this.#arrayProperties.findOmittedProperty(sources) ?? [];
    if (array) throw this.#createError(array, problems.isLargeArrayWithProperty(key!));
    for (const fn of this.#linkedClosures) this.#assertAcyclic(fn);
    this.#linkedClosures.clear();
    this.#markSharedVariables();
  }

  /** A factory needs its variables complete before it runs, so they cannot contain its result. */
  #assertAcyclic(fn: Node): void {
    const node = this.#nodeIndexes.get(fn)!;
    const isVisited = new Uint8Array(this.graph.nodes.length);
    findReachableNodes(this.graph, getClosureParts(this.graph, node), isVisited);
    if (isVisited[node]) throw this.#createError(fn, problems.containsItself());
  }

  #findRoot(node: Node): Root {
    const nodeIndex = this.#nodeIndexes.get(node)!;
    return this.#roots.findLast((root) => root.node <= nodeIndex)!;
  }

  #visitWithErrorContext(node: Node): NodeDescriptor {
    try {
      return this.#visit(node);
    } catch (error) {
      throw error instanceof problems.SerializationProblem ? this.#createError(node, error) : error;
    }
  }

  #createError(node: Node, problem: problems.SerializationProblem): Error {
    const root = this.#findRoot(node);
    const sourceLocation =
      (typeof node === 'function' && getCapture(node)?.sourceLocation) || root.sourceLocation;
    return problem.toError(root.operator, this.#formatPath(node), getSourceLine(sourceLocation, 0));
  }

  #addSlot(value: unknown): void {
    const { slots, links } = this.graph;
    if (!isNode(value)) {
      slots.push(value);
      return;
    }
    if (typeof value === 'function' && getClosureDefinition(value)) this.#linkedClosures.add(value);
    let nodeIndex = this.#nodeIndexes.get(value);
    if (nodeIndex === undefined) this.#nodeIndexes.set(value, (nodeIndex = this.#queue.push(value) - 1));
    links.push(slots.push(nodeIndex) - 1);
  }

  /** Adds the last slots of the node being visited. */
  #addProperties(node: object, properties: Property[]): void {
    const isExtensible = Object.isExtensible(node);
    if (isExtensible && properties.length === 0) return;
    const { nodes, slots, propertyStarts } = this.graph;
    const isFrozenArray = Array.isArray(node) && Object.isFrozen(node);
    const integrity: Integrity = isExtensible ? undefined : isFrozenArray ? 'freeze' : 'preventExtensions';
    propertyStarts.set(nodes.length, slots.push(integrity) - 1);
    for (const [key, descriptor] of properties) {
      const { value, get, set } = descriptor as Record<string, unknown>;
      this.#addSlot(key);
      this.#addSlot(
        (descriptor.writable ? PropertyFlag.writable : 0) |
          (descriptor.enumerable ? PropertyFlag.enumerable : 0) |
          (descriptor.configurable ? PropertyFlag.configurable : 0) |
          ('value' in descriptor ? PropertyFlag.data : 'get' in descriptor ? PropertyFlag.accessor : 0),
      );
      this.#addSlot(get ?? value);
      this.#addSlot(set);
    }
  }

  /** Adds the node's slots, and returns its descriptor. */
  #visit(node: Node): NodeDescriptor {
    const kind = typeof node === 'object' ? getObjectKind(node) : undefined;
    const path = kind === 'array' ? undefined : getBuiltinPath(node);
    if (path) return { kind: 'builtin', path };
    if (typeof node === 'symbol') {
      const key = Symbol.keyFor(node);
      if (key === undefined) throw problems.isNotData(node);
      return { kind: 'symbol', key };
    }
    assertNoComputedProperties(node);
    if (TO_HANDLE in node) return this.#visitHandleProvider(node as HandleProvider);
    if (typeof node === 'function')
      return getClosureDefinition(node) ? this.#visitClosure(node) : this.#visitFunction(node);

    if (Array.isArray(node) !== (kind === 'array')) throw problems.isNotData(node);
    if (kind === 'array') return this.#visitArray(node as unknown[]);
    const owner = getPrototypeOwner(node);
    if (owner) {
      this.#addSlot(owner);
      this.#addProperties(node, readFunctionProperties(node, owner, true));
      return SHARED_DESCRIPTORS.prototype;
    }
    if (kind === 'object') return this.#visitObject(node);
    const descriptor = this.#visitInternalState(node, kind);
    if (!descriptor) return this.#visitInstance(node, getPlainClass(node), readProperties(node));
    const properties =
      kind === 'typedArray' ? this.#arrayProperties.read(node as TypedArray) : readProperties(node);
    this.#addProperties(node, properties);
    return descriptor;
  }

  /** For an instance of a supported built-in class. Its own properties may shadow that class's methods. */
  #visitInternalState(node: object, kind: string | undefined): NodeDescriptor | undefined {
    const prototype = Object.getPrototypeOf(node);
    const read = (key: string, ...args: unknown[]): unknown => {
      try {
        const member = Reflect.get(prototype, key, node);
        return typeof member === 'function' ? member.apply(node, args) : member;
      } catch {
        // A built-in method rejects a receiver that lacks its internal slots.
        throw problems.isProxy();
      }
    };
    if (kind === 'typedArray' || prototype === DataView.prototype) {
      const buffer = read('buffer') as ArrayBuffer;
      if (buffer.detached) throw problems.isUnstableBuffer();
      this.#addSlot(buffer);
      const [byteOffset, length] = [read('byteOffset'), read(kind ? 'length' : 'byteLength')] as number[];
      return { kind: 'view', type: prototype.constructor.name, byteOffset, length };
    }
    switch (prototype) {
      case Date.prototype:
        this.#addSlot(read('getTime'));
        return SHARED_DESCRIPTORS.date;
      case Set.prototype:
        read('forEach', (member: unknown) => this.#addSlot(member));
        return SHARED_DESCRIPTORS.set;
      case RegExp.prototype:
        return { kind: 'regExp', source: read('source') as string, flags: read('flags') as string };
      case ArrayBuffer.prototype:
        if (read('resizable') || read('detached')) throw problems.isUnstableBuffer();
        return { kind: 'flat', copy: read('slice') as ArrayBuffer };
    }
    if (prototype !== Map.prototype && !Object.hasOwn(prototype, BY_VALUE)) return undefined;
    read('forEach', (value: unknown, key: unknown) => {
      this.#addSlot(key);
      this.#addSlot(value);
    });
    return BY_VALUE in node ? SHARED_DESCRIPTORS.valueMap : SHARED_DESCRIPTORS.map;
  }

  #visitArray(array: unknown[]): NodeDescriptor {
    const properties = this.#arrayProperties.read(array);
    if (properties.length === 0 && array.length >= MIN_FLAT_ARRAY_LENGTH && !array.some(isNode)) {
      this.#addProperties(array, properties);
      return { kind: 'flat', copy: array.slice() };
    }
    const { slots, links } = this.graph;
    // Reading an element that is an accessor would run it.
    const describedKeys = properties.length > 0 ? new Set(properties.map(([key]) => key)) : undefined;
    for (let i = 0; i < array.length; i++) {
      if (i in array && !describedKeys?.has(String(i))) this.#addSlot(array[i]);
      else links.push(slots.push(HOLE) - 1);
    }
    this.#addProperties(array, properties);
    return SHARED_DESCRIPTORS.array;
  }

  #visitObject(object: object): NodeDescriptor {
    const owner = Object.getPrototypeOf(object) && Object;
    const keys: string[] | undefined = owner && getAssignableKeys(object);
    if (!keys) return this.#visitInstance(object, owner, readObjectProperties(object));
    for (const key of keys) this.#addSlot(Reflect.get(object, key));
    this.#addProperties(object, []);
    let shape = this.#shapes.get(keys[0]);
    if (shape?.keys.length !== keys.length || shape.keys.some((key, i) => key !== keys[i])) {
      this.#shapes.set(keys[0], (shape = { kind: 'object', keys }));
    }
    return shape;
  }

  #visitInstance(instance: object, owner: Function | null, properties: Property[]): NodeDescriptor {
    this.#addSlot(owner);
    // Either all properties need descriptors or none does, so that their order is kept.
    const areOrdinary = properties.every(([, descriptor]) => isOrdinary(descriptor));
    for (const [key, { value }] of areOrdinary ? properties : []) {
      this.#addSlot(key);
      this.#addSlot(value);
    }
    this.#addProperties(instance, areOrdinary ? [] : properties);
    return SHARED_DESCRIPTORS.instance;
  }

  #visitHandleProvider(provider: HandleProvider): NodeDescriptor {
    const handle = provider[TO_HANDLE](this.#formatPath(provider));
    this.#onHandle(provider, handle);
    if (handle.kind !== 'accumulator') return { kind: 'handle', handle };
    this.#addSlot(handle.add);
    return { kind: 'handle', handle: { ...handle, add: undefined } };
  }

  #visitClosure(fn: Function): NodeDescriptor {
    const { factory, variables, driverFunction } = getClosureDefinition(fn)!;
    if (isAsync(driverFunction)) throw problems.isAsync(driverFunction);
    this.#addSlot(factory);
    this.#addSlot(variables);
    this.#addProperties(fn, readProperties(fn).filter(isAddedToFunction));
    return { kind: 'closure', assignedVariables: inspectFunction(factory).assignedParameters };
  }

  #visitFunction(fn: Function): NodeDescriptor {
    const sourceInfo = inspectFunction(fn);
    const variables = readCapturedVariables(fn, sourceInfo);
    const capture = getCapture(fn);
    const { isClass } = sourceInfo;
    this.#addSlot(isClass ? getParentClass(fn) : null);
    this.#addSlot(isClass ? fn.prototype : null);
    for (const [, value] of variables) this.#addSlot(value);
    // The source lacks an inferred `name`, which matters only if user code can reach the function.
    const root = this.#roots.at(-1)!;
    const properties = readFunctionProperties(fn, fn, isClass);
    const addedProperties = properties.filter(isAddedToFunction);
    const isReachable = fn !== this.#queue[root.node] || variables.length + addedProperties.length > 0;
    this.#addProperties(fn, isReachable ? properties : []);

    const descriptor: FunctionDescriptor = {
      kind: 'function',
      source: sourceInfo.source,
      isClass,
      hasAddedProperties: addedProperties.length > 0,
      variables: variables.map(([name]) => name),
      assignedVariables: sourceInfo.assignedVariables,
      sharedVariables: [],
      sourceLocation: capture?.sourceLocation,
    };
    root.sourceLocation ??= capture?.sourceLocation;
    if (capture && variables.length > 0) this.#capturingFunctions.push({ capture, descriptor });
    return descriptor;
  }

  #markSharedVariables(): void {
    let cell = 0;
    for (const { descriptor } of this.#capturingFunctions) descriptor.sharedVariables = [];
    for (const { capture, descriptor } of this.#capturingFunctions) {
      for (const name of descriptor.assignedVariables) {
        if (descriptor.sharedVariables.some(([variable]) => variable === name)) continue;
        const readers = this.#capturingFunctions.filter((other) => other.descriptor.variables.includes(name));
        const sharingFunctions =
          readers.length > 1 ? findFunctionsSharingBinding(capture, name, readers) : [];
        if (sharingFunctions.length > 1)
          for (const sharingFunction of sharingFunctions)
            sharingFunction.descriptor.sharedVariables.push([name, cell]);
        cell++;
      }
    }
  }

  /** How the user function reaches a node, such as `helper → settings.parsers[0]`. */
  #formatPath(node: Node): string {
    const segments = getPathSegments(this.#nodeIndexes.get(node)!, this.#findRoot(node).node, this.graph);
    return segments.join('').replace(/^( → |\.)/, '');
  }
}
