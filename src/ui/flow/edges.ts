/** Computes the diagram's SVG paths from the measured positions of its boxes. */
import type { RecordRef } from '../../index.ts';
import type { Rdd, RddGraph } from '../activity/rdd-graph.ts';
import { findShuffleTargets, getSlotRoutes, type Slot, getSlot } from './routes.ts';
import { getRecordKey, type RecordProvenance } from './provenance.ts';

export interface Edge {
  kind: 'narrow' | 'shuffle' | 'bypass';
  path: string;
  from?: Slot;
  to?: Slot;
  childId: number;
  /** True if the parent RDD is cached. */
  isFromCache?: boolean;
  /** True if no record has passed along the edge. */
  isIdle: boolean;
}

export interface ProvenancePath {
  path: string;
  /** True if one endpoint is the selected record. */
  isDirect: boolean;
}

interface Rect {
  left: number;
  right: number;
  top: number;
  bottom: number;
  centerX: number;
}

/** Returns the bounds, relative to the diagram, of the element whose `data-anchor` is `anchor`. */
export type MeasureAnchor = (anchor: string) => Rect | undefined;

export const getStepAnchor = (rddId: number): string => `${rddId}`;
export const getSlotAnchor = (rddId: number, slot: Slot): string => `${rddId}.${slot}`;

export function createAnchorMeasurer(diagram: HTMLElement): MeasureAnchor {
  const origin = diagram.getBoundingClientRect();
  const anchors = [...diagram.querySelectorAll<HTMLElement>('[data-anchor]')];
  const elements = new Map(anchors.map((element) => [element.dataset.anchor, element]));
  return (anchor) => {
    const rect = elements.get(anchor)?.getBoundingClientRect();
    if (!rect) return undefined;
    const [left, top] = [rect.left - origin.left, rect.top - origin.top];
    return { left, top, right: left + rect.width, bottom: top + rect.height, centerX: left + rect.width / 2 };
  };
}

function createCurvePath(x1: number, y1: number, x2: number, y2: number): string {
  const controlOffset = Math.min((y2 - y1) / 2, 60);
  return `M${x1} ${y1}C${x1} ${y1 + controlOffset} ${x2} ${y2 - controlOffset} ${x2} ${y2}`;
}

const JUNCTION_OFFSET = 46;
const BYPASS_MARGIN = 10;
const BYPASS_TRACK_COUNT = 3;
const BYPASS_SPACING = 4;
/** The vertical gap between a bypass and its boxes, and its corner radius. */
const BYPASS_CLEARANCE = 7;

/**
 * Returns one edge per partition dependency. If other steps lie between a parent and its child, the edges are bundled
 * into a bypass along the right margin.
 */
export function computePartitionEdges(
  graph: RddGraph,
  slots: Map<Rdd, Slot[]>,
  measureAnchor: MeasureAnchor,
  width: number,
): Edge[] {
  const steps = new Map([...slots.keys()].map((rdd) => [rdd, measureAnchor(getStepAnchor(rdd.id))!]));
  const bypassedParents: Rdd[] = [];
  const edges: Edge[] = [];
  for (const [child, to] of slots) {
    child.parents.forEach((parentId, parentIndex) => {
      const parent = graph.byId.get(parentId);
      const from = parent && slots.get(parent);
      if (!from?.length || !parent || to.length === 0) return;
      const measureBox = (rdd: Rdd, slot: Slot): Rect => measureAnchor(getSlotAnchor(rdd.id, slot))!;
      const routes = getSlotRoutes(child, parentIndex, graph, { from, to });
      const isShuffle = child.dependencies[parentIndex] === 'shuffle';

      let starts = from.map((slot) => measureBox(parent, slot));

      if (isBlocked(steps.get(parent)!, steps.get(child)!, [...steps.values()])) {
        if (!bypassedParents.includes(parent)) bypassedParents.push(parent);
        const x =
          width - BYPASS_MARGIN + (bypassedParents.indexOf(parent) % BYPASS_TRACK_COUNT) * BYPASS_SPACING;
        const boxes = routes.map(([, slot]) => measureBox(child, slot));
        const ends = isShuffle ? getJunctions(from.length, boxes, steps.get(child)!.top) : boxes.map(getPort);
        edges.push({
          kind: 'bypass',
          path: createBypassPath(starts.map(getPort), x, ends),
          childId: child.id,
          isFromCache: parent.cached.size > 0,
          isIdle: child.partitions.size === 0,
        });
        if (!isShuffle) return;
        starts = ends;
      }
      const targets = new Map(
        from.map((slot) => [
          slot,
          isShuffle && slot !== 'rest' ? findShuffleTargets(parent, slot, child) : undefined,
        ]),
      );
      for (const [source, target] of routes) {
        const isUsed = targets.get(source)?.some((partition) => getSlot(partition, to) === target) ?? true;
        const [a, b] = [starts[from.indexOf(source)], measureBox(child, target)];
        // Edges that share a box are offset along its side, ordered by their other endpoint.
        const skew = Math.max(-1, Math.min(1, (b.centerX - a.centerX) / width)) * 0.4;
        edges.push({
          kind: isShuffle ? 'shuffle' : 'narrow',
          path: createCurvePath(
            a.centerX + skew * (a.right - a.left),
            a.bottom,
            b.centerX - skew * (b.right - b.left),
            b.top,
          ),
          from: source,
          to: target,
          childId: child.id,
          isIdle:
            !isUsed || !hasRecords(parent, source) || !(isShuffle ? hasRecords : isComputed)(child, target),
        });
      }
    });
  }
  return edges;
}

const isComputed = ({ partitions }: Rdd, slot: Slot): boolean =>
  slot === 'rest' ? partitions.size > 0 : partitions.has(slot);

const hasRecords = (rdd: Rdd, slot: Slot): boolean =>
  isComputed(rdd, slot) && (slot === 'rest' || rdd.partitions.get(slot)!.count > 0);

/** Whether a step lies below the parent and above the child, in a column that they share. */
function isBlocked(parent: Rect, child: Rect, steps: Rect[]): boolean {
  const overlapsHorizontally = (a: Rect, b: Rect): boolean => a.left < b.right && b.left < a.right;
  return steps.some(
    (step) =>
      step.top >= parent.bottom &&
      step.bottom <= child.top &&
      overlapsHorizontally(step, parent) &&
      overlapsHorizontally(step, child),
  );
}

/** Returns the attachment point of a bypass, offset from the direct edges at the center. */
function getPort({ left, right, top, bottom }: Rect): Rect {
  const x = left + (right - left) * 0.8;
  return { left: x, right: x, centerX: x, top, bottom };
}

/** Returns `count` points above a step, one per parent slot, at which the shuffle edges start after a bypass. */
function getJunctions(count: number, boxes: Rect[], stepTop: number): Rect[] {
  const [left, right, y] = [boxes[0].left, boxes.at(-1)!.right, stepTop - JUNCTION_OFFSET];
  return Array.from({ length: count }, (_, i) => {
    const x = left + ((right - left) * (i + 0.5)) / count;
    return { left: x, right: x, centerX: x, top: y, bottom: y };
  });
}

function createBypassPath(starts: Rect[], x: number, ends: Rect[]): string {
  const r = BYPASS_CLEARANCE;
  if (ends.length === 0) return '';
  const [top, bottom] = [starts[0].bottom + r, ends[0].top - r];
  const exitPaths = starts.map(({ centerX }) => `M${centerX} ${top - r}q0 ${r} ${r} ${r}H${x - r}`);
  const entryPaths = ends.map(
    ({ centerX }) => `M${x - r} ${bottom}H${centerX + r}q${-r} 0 ${-r} ${r}m-3 -4l3 4l4 -3`,
  );
  return `${exitPaths.join('')}q${r} 0 ${r} ${r}V${bottom - r}q0 ${r} ${-r} ${r}${entryPaths.join('')}`;
}

/** Returns one path per link of `provenance`. A record in a hidden partition maps to the overflow box. */
export function computeProvenancePaths(
  provenance: RecordProvenance,
  graph: RddGraph,
  slots: Map<Rdd, Slot[]>,
  measureAnchor: MeasureAnchor,
): ProvenancePath[] {
  const measureRecord = (ref: RecordRef): Rect | undefined => {
    const visibleSlots = slots.get(graph.byId.get(ref.rddId)!);
    return (
      visibleSlots &&
      (measureAnchor(getRecordKey(ref)) ??
        measureAnchor(getSlotAnchor(ref.rddId, getSlot(ref.partition, visibleSlots))))
    );
  };
  const paths = new Map<string, ProvenancePath>();
  for (const link of provenance.links) {
    const [a, b] = link.map(measureRecord);
    if (!a || !b) continue;
    const path = createCurvePath(a.centerX, a.bottom, b.centerX, b.top);
    if (!paths.has(path)) paths.set(path, { path, isDirect: link.includes(provenance.record) });
  }
  return [...paths.values()];
}
