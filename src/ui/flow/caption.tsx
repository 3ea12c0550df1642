import type { JSX } from 'preact';
import type { RecordRef } from '../../index.ts';
import { formatCountWithNoun } from '../activity/format.ts';
import { getStoredPartitions, isWide, type Rdd, type RddGraph } from '../activity/rdd-graph.ts';
import type { Scene } from './scene.ts';
import { type ChildOutcome, getPreviewRecord, type RecordProvenance } from './provenance.ts';

const MAX_QUOTED_RECORDS = 8;
const MAX_OUTCOMES = 2;

/** Describes the selected step or record. */
export function Caption({ scene: { graph, provenance, selectedRdd: step } }: { scene: Scene }): JSX.Element {
  return (
    <div class="k-flow-caption" aria-live="polite">
      <div>
        {provenance ? (
          <ProvenanceDescription provenance={provenance} graph={graph} />
        ) : step ? (
          <p>
            <b>{step.operator}</b> {describeStep(step)}
          </p>
        ) : (
          <p class="k-flow-hint">
            Point at a record to follow it, or at a step to see its code. Arrow keys work too.
          </p>
        )}
      </div>
    </div>
  );
}

function describeStep(rdd: Rdd): string {
  const { parents, numPartitions, partitions, cached } = rdd;
  const count = rdd.isPartitionCountUnknown ? 'partitions' : formatCountWithNoun(numPartitions, 'partition');
  const dependencyText =
    parents.length === 0
      ? `is a source, whose records are cut into ${count}.`
      : isWide(rdd)
        ? `is wide: a shuffle sends each record to one of its ${count}, and a new stage starts.`
        : `is narrow: its ${count} ${numPartitions === 1 ? 'is' : 'are'} made with no shuffle.`;
  if (partitions.size === 0) return `${dependencyText} No action has computed it.`;
  if (getStoredPartitions(rdd).length > 0) return `${dependencyText} Later jobs read it from the cache.`;
  return cached.size > 0 ? `${dependencyText} Its cache has since been freed or lost.` : dependencyText;
}

function ProvenanceDescription({
  provenance,
  graph,
}: {
  provenance: RecordProvenance;
  graph: RddGraph;
}): JSX.Element {
  const { record, origins, hasHiddenOrigins, outcomes } = provenance;
  return (
    <>
      <p>
        <RecordQuotes refs={[record]} graph={graph} />
        {(origins.length > 0 || hasHiddenOrigins) && (
          <>
            {' '}
            came by <b>{graph.byId.get(record.rddId)!.operator}</b> from{' '}
            <RecordQuotes refs={origins} graph={graph} />
            {hasHiddenOrigins &&
              (origins.length > 0 ? ', and from more that is not shown' : 'data that is not shown')}
          </>
        )}
      </p>
      {outcomes.slice(0, MAX_OUTCOMES).map((outcome) => (
        <p key={outcome.child.id}>
          <b>{outcome.child.operator}</b>{' '}
          <OutcomeDescription outcome={outcome} record={record} graph={graph} />
        </p>
      ))}
    </>
  );
}

function OutcomeDescription({
  outcome,
  record,
  graph,
}: {
  outcome: ChildOutcome;
  record: RecordRef;
  graph: RddGraph;
}): JSX.Element {
  const { child, derivedRecords, isComplete } = outcome;
  if (derivedRecords.length === 0)
    return <>{isComplete ? 'dropped it.' : 'shows nothing from it among its first records.'}</>;
  const [first] = derivedRecords;
  const { text } = getPreviewRecord(graph, record)!;
  // A function may have changed the part of a record that its text omits.
  const mayDiffer =
    /…|\.{3}/.test(text) && (child.recordMapping === 'map' || child.recordMapping === 'flatMap');
  const isSame = derivedRecords.length === 1 && getPreviewRecord(graph, first)!.text === text && !mayDiffer;
  const isShuffled = child.parents.some(
    (id, index) => id === record.rddId && child.dependencies[index] === 'shuffle',
  );
  const isMoved = isShuffled || first.partition !== record.partition;
  if (isSame) return <>{isMoved ? `sent it to partition ${first.partition}.` : 'kept it.'}</>;
  const hasOtherInputs = !isComplete && child.recordMapping !== 'flatMap';
  return (
    <>
      {hasOtherInputs ? 'used it for' : 'turned it into'} <RecordQuotes refs={derivedRecords} graph={graph} />
      {!isComplete && !hasOtherInputs && ' and perhaps more'}
      {isMoved &&
        derivedRecords.every(({ partition }) => partition === first.partition) &&
        ` in partition ${first.partition}`}
    </>
  );
}

function RecordQuotes({ refs, graph }: { refs: RecordRef[]; graph: RddGraph }): JSX.Element {
  return (
    <>
      {refs.slice(0, MAX_QUOTED_RECORDS).map((ref, i) => (
        <>
          {i > 0 && ' '}
          <code>{getPreviewRecord(graph, ref)!.text}</code>
        </>
      ))}
      {refs.length > MAX_QUOTED_RECORDS && ` and ${refs.length - MAX_QUOTED_RECORDS} more`}
    </>
  );
}
