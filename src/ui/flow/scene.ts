import type { Activity } from '../activity/activity.ts';
import type { Stage } from '../activity/job-log.ts';
import type { Rdd, RddGraph } from '../activity/rdd-graph.ts';
import { arrangeStages, type StageGroup, countColumns, getIterationNumbers } from './layout.ts';
import type { Selection } from './selection.ts';
import { type Slot, getVisibleSlots } from './routes.ts';
import { traceRecord, type RecordProvenance } from './provenance.ts';

/** Widths in pixels. flow.css puts a step's label beside its boxes at `WIDE_STEP_WIDTH` and above. */
const MIN_COLUMN_WIDTH = 260;
const MIN_BOX_WIDTH = 116;
const WIDE_STEP_WIDTH = 440;
const LABEL_WIDTH = 124;
const STAGE_PADDING = 40;
const MIN_BOXES = 3;
const MAX_BOXES = 8;

/** The render model of the diagram. */
export interface Scene {
  graph: RddGraph;
  rows: StageGroup[][];
  /** The slots of each visible RDD. */
  slots: Map<Rdd, Slot[]>;
  iterations: Map<Rdd, number>;
  /** Keyed by the id of the stage's last RDD. */
  stages: Map<number, (Stage & { jobId: number })[]>;
  showsRecords: boolean;
  /** Set if a step is selected. `provenance` is set if a record is. */
  selectedRdd?: Rdd;
  provenance?: RecordProvenance;
}

interface ViewOptions {
  rdds: Rdd[];
  width: number;
  firstPartition: number;
  showsRecords: boolean;
  selection: Selection | undefined;
}

export function composeScene({ rdds: graph, jobs }: Activity, options: ViewOptions): Scene {
  const { rdds, width, firstPartition, showsRecords, selection } = options;
  const rows = arrangeStages(rdds, Math.max(Math.floor(width / MIN_COLUMN_WIDTH), 1));
  const slots: Scene['slots'] = new Map();
  for (const groups of rows) {
    const columnCount = groups.reduce((sum, group) => sum + countColumns(group), 0);
    for (const group of groups) {
      for (const chains of group.rows) {
        const stepWidth = ((width * countColumns(group)) / columnCount - STAGE_PADDING) / chains.length;
        const capacity = Math.floor(
          (stepWidth - (stepWidth >= WIDE_STEP_WIDTH ? LABEL_WIDTH : 0)) / MIN_BOX_WIDTH,
        );
        const boxCount = Math.min(Math.max(capacity, MIN_BOXES), MAX_BOXES);
        for (const rdd of chains.flat()) slots.set(rdd, getVisibleSlots(rdd, boxCount, firstPartition));
      }
    }
  }

  const stages: Scene['stages'] = new Map();
  for (const { jobId, stages: jobStages } of jobs.byId.values()) {
    for (const stage of jobStages.values()) {
      const lastRddId = stage.rddIds.at(-1)!;
      if (!stages.has(lastRddId)) stages.set(lastRddId, []);
      if (stage.status !== 'skipped') stages.get(lastRddId)!.push({ ...stage, jobId });
    }
  }

  const scene = {
    graph,
    rows,
    slots,
    stages,
    showsRecords,
    iterations: getIterationNumbers([...graph.byId.values()]),
  };
  if (!selection) return scene;
  const { rddId, partition, index } = selection;
  return partition === undefined || index === undefined
    ? { ...scene, selectedRdd: graph.byId.get(rddId) }
    : { ...scene, provenance: traceRecord(graph, { rddId, partition, index }) };
}
