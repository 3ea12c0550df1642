import type { RecordMapping } from '../../plan/events.ts';
import type { PlanNode, ProvenanceRule } from '../../plan/nodes.ts';
import type { CallSite } from '../../plan/steps.ts';

/** Runs auxiliary jobs on behalf of the running action. */
export interface JobRunner {
  collect<T>(node: PlanNode, partitions?: number[]): Promise<T[]>;
}

/** How an RDD appears in errors and traces. None of it affects a result. */
export interface RddDescription {
  /** The name of the method that the user called. */
  operator: string;
  /** By default, `latest`. */
  link?: ProvenanceRule;
  recordMapping?: RecordMapping;
}

export interface BuildContext<Metadata> {
  callSite: CallSite;
  /** The latest result of `resolveMetadata`. Until there is one, the plan is provisional, and never runs. */
  metadata: Metadata | undefined;
}

/** How an RDD's plan is built from the plans of its parents. */
export interface RddDefinition<Metadata = undefined> extends RddDescription {
  /** Must return a new node. It is called again whenever a parent's node or the metadata has changed. */
  build(parents: PlanNode[], context: BuildContext<Metadata>): PlanNode;
  /** Computes, at the first action, what is unknown until then: file splits, range bounds or index offsets. */
  resolveMetadata?(
    parents: PlanNode[],
    context: BuildContext<Metadata> & { jobs: JobRunner },
  ): Promise<Metadata> | Metadata;
  /** Calls `resolveMetadata` at every action. If that returns `context.metadata`, the plan is not rebuilt. */
  isVolatile?: boolean;
}
