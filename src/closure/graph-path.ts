import { type NodeDescriptor, type ObjectGraph, PROPERTY_SLOT_COUNT } from './serialized-function.ts';

const MAX_SEGMENTS = 12;

/** The path segments from `root` to `target` in a graph that may be incomplete, such as ` → settings`, `.parsers`, `[0]`. */
export function getPathSegments(target: number, root: number, graph: ObjectGraph): string[] {
  const { nodes, descriptors, slots, starts, links, propertyStarts } = graph;
  const segments: string[] = [];
  let parent = nodes.length;
  for (let node = target; node > root; node = parent) {
    if (segments.length === MAX_SEGMENTS) return ['…', ...segments];
    const slot = links.find((link) => slots[link] === node)!;
    while (starts[parent] > slot) parent--;
    const propertyOffset = slot - (propertyStarts.get(parent) ?? Infinity) - 1;
    segments.unshift(
      propertyOffset >= 0
        ? formatKey(slots[slot - (propertyOffset % PROPERTY_SLOT_COUNT)])
        : formatSegment(descriptors[nodes[parent]], slots, starts[parent], slot),
    );
  }
  return segments;
}

/** The slot of a symbol key holds a node's index. */
const formatKey = (slot: unknown): string => (typeof slot === 'string' ? `.${slot}` : '[symbol]');

function formatSegment(descriptor: NodeDescriptor, slots: unknown[], start: number, slot: number): string {
  const index = slot - start;
  switch (descriptor.kind) {
    case 'function':
      return ['.__proto__', '.prototype', ...descriptor.variables.map((name) => ` → ${name}`)][index];
    case 'closure':
      return '';
    case 'object':
      return `.${descriptor.keys[index]}`;
    case 'array':
      return `[${index}]`;
    case 'instance':
      return index === 0 ? '.constructor' : formatKey(slots[slot - 1]);
    case 'prototype':
      return '.constructor';
    case 'view':
      return '.buffer';
    case 'handle':
      return '.add';
    default:
      return descriptor.kind !== 'set' && index % 2 === 0 ? '.keys()' : '.values()';
  }
}
