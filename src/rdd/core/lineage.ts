import { ArgumentError } from '../../errors.ts';
import { sortTopologically } from '../../plan/graph.ts';
import type { PlanNode } from '../../plan/nodes.ts';
import type { Driver } from './driver.ts';
import { type CacheLevel, Persistence } from './persistence.ts';
import type { JobRunner, RddDefinition } from './rdd-definition.ts';
import { createRddEvent } from './rdd-event.ts';
import { RddPlan } from './rdd-plan.ts';
import { SourceLocation } from './source-location.ts';

/** One RDD in the driver's graph of RDDs, whichever language created it. */
export class Lineage {
  readonly id: number;
  readonly driver: Driver;
  readonly operator: string;
  readonly location: SourceLocation;
  readonly persistence: Persistence;
  readonly plan: RddPlan;
  parents: Lineage[];
  name: string | undefined;

  constructor(driver: Driver, parents: Lineage[], definition: RddDefinition<unknown>) {
    const { operator, link = 'latest', recordMapping } = definition;
    if (parents.some((parent) => parent.driver.sharedState !== driver.sharedState)) {
      throw new ArgumentError(
        'BAD_ARGUMENT',
        `${operator} got an RDD of another SparkContext. Create both RDDs with the same context.`,
      );
    }
    this.id = driver.sharedState.nextRddId++;
    this.driver = driver;
    this.operator = operator;
    this.parents = parents;
    this.location = new SourceLocation(driver.hooks.captureSourceLine?.());
    this.persistence = new Persistence(driver.engine, this.id);
    const info = { id: this.id, operator, link, parents: parents.map(({ id }) => id) };
    this.plan = new RddPlan(info, definition, this.#getParentNodes(), this.persistence);
    if (driver.trace) driver.engine.postEvent(createRddEvent(this.node, recordMapping, this.location.line));
  }

  get node(): PlanNode {
    return this.plan.node;
  }

  /** Returns this RDD and all its ancestors, parents first. */
  listAncestors(): Lineage[] {
    return sortTopologically<Lineage>(this, ({ parents }) => parents);
  }

  /** Makes the plans of this RDD and its ancestors final, up to materialized RDDs, and returns them parents first. */
  async resolvePlan(jobs: JobRunner): Promise<Lineage[]> {
    const lineages = sortTopologically<Lineage>(this, ({ plan, parents }) =>
      plan.isMaterialized ? [] : parents,
    );
    for (const lineage of lineages) {
      const { plan } = lineage;
      // A concurrent action may be resolving the same metadata. If that fails, this action retries.
      while (plan.pendingUpdate) await plan.pendingUpdate.catch(() => {});
      const update = plan.isMaterialized ? undefined : plan.update(lineage.#getParentNodes(), jobs);
      if (update) await update;
    }
    return lineages;
  }

  persist(level: CacheLevel | undefined): void {
    if (level === this.persistence.level) return;
    this.persistence.setLevel(level);
    if (!this.plan.hasShuffle) this.plan.isComputed = false;
  }

  /** Lets the ancestors be garbage-collected. Requires that every partition is in the checkpoint. */
  truncate(): void {
    this.location.releaseStack();
    this.plan.truncate();
    this.parents = [];
  }

  #getParentNodes(): PlanNode[] {
    return this.parents.map(({ node }) => node);
  }
}

/** Creates an RDD in the context of its first parent. */
export function deriveRdd<Metadata = undefined>(
  parents: Lineage[],
  definition: RddDefinition<Metadata>,
): Lineage {
  return new Lineage(parents[0].driver, parents, definition as RddDefinition<unknown>);
}
