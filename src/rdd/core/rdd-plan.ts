import { ArgumentError, FileError } from '../../errors.ts';
import type { PlanNode, RddInfo } from '../../plan/nodes.ts';
import type { CallSite } from '../../plan/steps.ts';
import { getDependencyKinds } from '../../planner/index.ts';
import { assertPartitionLimit } from './arguments.ts';
import type { Persistence } from './persistence.ts';
import type { JobRunner, RddDefinition } from './rdd-definition.ts';

/** An RDD's current plan node, which is rebuilt from its definition when its parents' nodes or its metadata change. */
export class RddPlan {
  node!: PlanNode;
  hasShuffle = false;
  /** Whether an action has run over `node`. */
  isComputed = false;
  /** Set while `resolveMetadata` runs for some action. */
  pendingUpdate: Promise<void> | undefined;
  readonly #info: RddInfo;
  readonly #callSite: CallSite;
  readonly #persistence: Persistence;
  /** Undefined after `truncate`. */
  #definition: RddDefinition<unknown> | undefined;
  #parentNodes: PlanNode[] = [];
  #metadata: unknown;
  #hasMetadata = false;

  constructor(
    info: RddInfo,
    definition: RddDefinition<unknown>,
    parentNodes: PlanNode[],
    persistence: Persistence,
  ) {
    this.#info = info;
    this.#callSite = { operator: info.operator, rddId: info.id };
    this.#definition = definition;
    this.#persistence = persistence;
    this.#build(parentNodes);
  }

  /** As in Spark, data in a checkpoint, a shuffle or a cache does not change when an upstream file does. */
  get isMaterialized(): boolean {
    const { isCheckpointed, level } = this.#persistence;
    return isCheckpointed || (this.isComputed && (this.hasShuffle || level !== undefined));
  }

  /**
   * Makes `node` final, given the parents' final nodes. Returns a promise only if it must resolve metadata. Requires
   * that no update is pending.
   */
  update(parentNodes: PlanNode[], jobs: JobRunner): Promise<void> | undefined {
    const definition = this.#definition!;
    const isStale = parentNodes.some((node, i) => node !== this.#parentNodes[i]);
    if (!definition.resolveMetadata) {
      if (isStale) this.#build(parentNodes);
    } else if (isStale || !this.#hasMetadata || definition.isVolatile) {
      this.pendingUpdate = this.#resolveMetadata(parentNodes, jobs, isStale).finally(
        () => (this.pendingUpdate = undefined),
      );
    }
    return this.pendingUpdate;
  }

  /** Drops every reference to the parents, including the definition, whose functions may capture them. */
  truncate(): void {
    this.#definition = this.#metadata = undefined;
    this.#parentNodes = [];
    this.node.body = { kind: 'checkpointed' };
    this.node.parents = [];
  }

  async #resolveMetadata(parentNodes: PlanNode[], jobs: JobRunner, isStale: boolean): Promise<void> {
    let metadata: unknown;
    try {
      const context = { callSite: this.#callSite, metadata: this.#metadata, jobs };
      metadata = await this.#definition!.resolveMetadata!(parentNodes, context);
    } catch (error) {
      // An error from a task has a `partition`, and belongs to the RDD whose step threw it.
      if ((error instanceof FileError || error instanceof ArgumentError) && error.partition === undefined)
        error.rddId = this.#info.id;
      throw error;
    }
    if (this.#hasMetadata && metadata === this.#metadata && !isStale) return;
    this.#metadata = metadata;
    this.#build(parentNodes);
    this.#hasMetadata = true;
  }

  #build(parentNodes: PlanNode[]): void {
    const node = this.#definition!.build(parentNodes, { callSite: this.#callSite, metadata: this.#metadata });
    assertPartitionLimit(this.#info.operator, node.partitions);
    node.rdd = this.#info;
    this.#persistence.attachNode(node);
    this.node = node;
    this.hasShuffle = getDependencyKinds(node).includes('shuffle');
    this.isComputed = false;
    this.#parentNodes = parentNodes;
  }
}
