import type { JSX, RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Activity } from '../activity/activity.ts';
import { formatCountWithNoun, formatCount } from '../activity/format.ts';
import { useActivity } from '../activity/use-activity.ts';
import { Caption } from './caption.tsx';
import { moveFocus, useSelection } from './selection.ts';
import { composeScene } from './scene.ts';
import { StageOutline } from './stage-outline.tsx';
import { EdgeLayer } from './edge-layer.tsx';

const STEPS_PER_PAGE = 60;

export interface FlowViewProps {
  activity: Activity;
  /** Called with the source line of the selected step or record, or `undefined` if the selection is cleared. */
  onHighlightLine: (line: number | undefined) => void;
}

/** The lineage graph of a traced run, with record previews and their provenance. */
export function FlowView({ activity, onHighlightLine }: FlowViewProps): JSX.Element {
  useActivity(activity);
  return (
    <div class="k-flow">
      {activity.rdds.byId.size > 0 ? (
        <LineageDiagram key={activity.runCount} activity={activity} onHighlightLine={onHighlightLine} />
      ) : (
        <p class="k-flow-empty">Run a program to see its RDDs, their partitions and the records in them.</p>
      )}
    </div>
  );
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const updateWidth = (): void => setWidth(element.current?.clientWidth ?? 0);
    // Deferred, because a resize inside the callback causes a ResizeObserver loop error.
    const observer = new ResizeObserver(() => requestAnimationFrame(updateWidth));
    observer.observe(element.current!);
    updateWidth();
    return () => observer.disconnect();
  }, [element]);
  return width;
}

function LineageDiagram({ activity, onHighlightLine }: FlowViewProps): JSX.Element {
  const diagram = useRef<HTMLDivElement>(null);
  const width = useWidth(diagram);
  const [page, setPage] = useState(0);
  const [firstPartition, setFirstPartition] = useState(0);
  const [showsRecords, setShowsRecords] = useState(true);
  const { selection, handlers, clearSelection } = useSelection();

  const { byId, evictedCount } = activity.rdds;
  const pageCount = Math.ceil(byId.size / STEPS_PER_PAGE);
  const firstStepIndex = Math.min(page, pageCount - 1) * STEPS_PER_PAGE;
  const rdds = [...byId.values()].slice(firstStepIndex, firstStepIndex + STEPS_PER_PAGE);
  const scene = composeScene(activity, { rdds, width, firstPartition, showsRecords, selection });
  const maxFirstPartition = Math.max(
    ...[...scene.slots].map(([rdd, slots]) =>
      slots.includes('rest') ? rdd.numPartitions - slots.length + 1 : 0,
    ),
  );

  const line = selection && byId.get(selection.rddId)?.line;
  useEffect(() => {
    if (line === undefined) return undefined;
    onHighlightLine(line);
    return () => onHighlightLine(undefined);
  }, [line]);

  return (
    <>
      <div class="k-flow-tools">
        <label>
          <input type="checkbox" checked={showsRecords} onChange={() => setShowsRecords(!showsRecords)} />{' '}
          Show records
        </label>
        {maxFirstPartition > 0 && (
          <label>
            From partition
            <input
              type="range"
              max={maxFirstPartition}
              value={firstPartition}
              onInput={(event) => setFirstPartition(event.currentTarget.valueAsNumber)}
            />
            <span aria-hidden="true">{firstPartition}</span>
          </label>
        )}
        {pageCount > 1 && (
          <label>
            Steps
            <select value={page} onChange={(event) => setPage(Number(event.currentTarget.value))}>
              {Array.from({ length: pageCount }, (_, i) => (
                <option key={i} value={i}>
                  {formatCount(evictedCount + i * STEPS_PER_PAGE + 1)} to{' '}
                  {formatCount(evictedCount + Math.min((i + 1) * STEPS_PER_PAGE, byId.size))}
                </option>
              ))}
            </select>
          </label>
        )}
        {evictedCount > 0 && <span>Not kept: {formatCountWithNoun(evictedCount, 'earlier step')}.</span>}
      </div>
      <div
        ref={diagram}
        class="k-flow-diagram"
        data-tracing={scene.provenance ? true : undefined}
        {...handlers}
        onKeyDown={(event) =>
          event.key === 'Escape' ? clearSelection() : moveFocus(event, scene.provenance)
        }
      >
        {scene.rows.map((blocks) => (
          <div class="k-flow-row" key={blocks[0].rdds[0].id}>
            {blocks.map((block) => (
              <StageOutline key={block.rdds[0].id} group={block} scene={scene} />
            ))}
          </div>
        ))}
        <EdgeLayer scene={scene} />
      </div>
      <Caption scene={scene} />
    </>
  );
}
