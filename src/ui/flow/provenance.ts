/** Traces the ancestors and descendants of one record through the previews. */
import type { PreviewRecord, RecordRef } from '../../index.ts';
import type { Rdd, RddGraph } from '../activity/rdd-graph.ts';

export interface ChildOutcome {
  child: Rdd;
  derivedRecords: RecordRef[];
  /** False if the child may have more derived records outside its previews. */
  isComplete: boolean;
}

export interface RecordProvenance {
  record: RecordRef;
  /** The keys of the record, its ancestors and its descendants. */
  keys: Set<string>;
  refs: RecordRef[];
  links: [from: RecordRef, to: RecordRef][];
  /** The sources that are in a preview. */
  origins: RecordRef[];
  hasHiddenOrigins: boolean;
  /** One outcome for each computed child of the record's RDD. */
  outcomes: ChildOutcome[];
}

export const getRecordKey = ({ rddId, partition, index }: RecordRef): string =>
  `${rddId}.${partition}.${index}`;

export const getPreviewRecord = (
  graph: RddGraph,
  { rddId, partition, index }: RecordRef,
): PreviewRecord | undefined => graph.byId.get(rddId)?.partitions.get(partition)?.preview[index];

/** Limit per direction. In an iterative job every record soon depends on every other. */
const MAX_TRAVERSED_RECORDS = 300;

export function traceRecord(graph: RddGraph, record: RecordRef): RecordProvenance | undefined {
  const preview = getPreviewRecord(graph, record);
  if (!preview) return undefined;
  const getComputedChildren = (id: number): Rdd[] =>
    [...graph.byId.values()].filter(({ parents, partitions }) => parents.includes(id) && partitions.size > 0);
  const indexes = new Map<Rdd, Map<string, RecordRef[]>>();
  const getDerivedRecordsIn = (child: Rdd, ref: RecordRef): RecordRef[] => {
    if (!indexes.has(child)) indexes.set(child, indexByOrigin(child));
    return indexes.get(child)!.get(getRecordKey(ref)) ?? [];
  };
  const getDerivedRecords = (ref: RecordRef): RecordRef[] =>
    getComputedChildren(ref.rddId).flatMap((child) => getDerivedRecordsIn(child, ref));
  const getOrigins = (ref: RecordRef): RecordRef[] =>
    getPreviewRecord(graph, ref)!.from.filter((origin) => getPreviewRecord(graph, origin));

  const links = [
    ...traverseBreadthFirst(record, getDerivedRecords),
    ...traverseBreadthFirst(record, getOrigins).map(([to, from]): [RecordRef, RecordRef] => [from, to]),
  ];
  const refs = [record, ...links.flat()];
  const outcomes = getComputedChildren(record.rddId).map((child) => ({
    child,
    derivedRecords: getDerivedRecordsIn(child, record),
    isComplete: isOutcomeComplete(record, child),
  }));
  const origins = getOrigins(record);
  return {
    record,
    keys: new Set(refs.map(getRecordKey)),
    refs,
    links,
    origins,
    hasHiddenOrigins: !!preview.hasMoreSources || origins.length < preview.from.length,
    outcomes,
  };
}

/** Returns the edges of a breadth-first traversal from `start`. */
function traverseBreadthFirst(
  start: RecordRef,
  getNeighbors: (ref: RecordRef) => RecordRef[],
): [RecordRef, RecordRef][] {
  const visited = new Map([[getRecordKey(start), start]]);
  const edges: [RecordRef, RecordRef][] = [];
  for (const ref of visited.values()) {
    if (visited.size > MAX_TRAVERSED_RECORDS) break;
    for (const neighbor of getNeighbors(ref)) {
      edges.push([ref, neighbor]);
      visited.set(getRecordKey(neighbor), neighbor);
    }
  }
  return edges;
}

function indexByOrigin({ id: rddId, partitions }: Rdd): Map<string, RecordRef[]> {
  const derivedByOrigin = new Map<string, RecordRef[]>();
  for (const [partition, { preview }] of [...partitions].sort(([a], [b]) => a - b)) {
    preview.forEach(({ from }, index) => {
      for (const key of new Set(from.map(getRecordKey))) {
        if (!derivedByOrigin.has(key)) derivedByOrigin.set(key, []);
        derivedByOrigin.get(key)!.push({ rddId, partition, index });
      }
    });
  }
  return derivedByOrigin;
}

/** Whether the previews of `child` contain every record that it derived from `record`. */
function isOutcomeComplete(record: RecordRef, child: Rdd): boolean {
  const isFullyPreviewed = (index: number): boolean => {
    const partition = child.partitions.get(index);
    return (
      partition !== undefined && !partition.isCountLowerBound && partition.count === partition.preview.length
    );
  };
  const { preview = [] } = child.partitions.get(record.partition) ?? {};
  const lastInputIndex = preview.at(-1)?.from[0]?.index ?? -1;
  switch (child.recordMapping) {
    case 'map':
      return lastInputIndex >= record.index;
    case 'filter':
    case 'flatMap':
      return lastInputIndex > record.index || isFullyPreviewed(record.partition);
    case 'match':
      return child.partitions.size === child.numPartitions && child.partitions.keys().every(isFullyPreviewed);
    default:
      return false;
  }
}
