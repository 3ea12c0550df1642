import { ArgumentError } from '../../errors.ts';
import type { Engine } from '../../plan/engine.ts';
import type { PersistLevel, PersistSpec, PlanNode } from '../../plan/nodes.ts';
import { createResourceId } from '../../planner/index.ts';

export type CacheLevel = Exclude<PersistLevel, 'CHECKPOINT'>;

/** An RDD's storage level and checkpoint request, which it applies to each new version of the RDD's plan node. */
export class Persistence {
  readonly #engine: Engine;
  readonly #rddId: number;
  #node: PlanNode | undefined;
  #level: CacheLevel | undefined;

  constructor(engine: Engine, rddId: number) {
    this.#engine = engine;
    this.#rddId = rddId;
  }

  get level(): CacheLevel | undefined {
    return this.#level;
  }

  get isCheckpointed(): boolean {
    return this.#node!.body.kind === 'checkpointed';
  }

  get isCheckpointPending(): boolean {
    return this.#node!.checkpoint !== undefined && !this.isCheckpointed;
  }

  /** Moves the requests to `node`, and frees the partitions that were cached for the previous node. */
  attachNode(node: PlanNode): void {
    this.#releaseCache();
    node.cache = this.#level && this.#createSpec(this.#level);
    node.checkpoint = this.#node?.checkpoint && this.#createSpec('CHECKPOINT');
    this.#node = node;
  }

  /** `undefined` unpersists. As in Spark, one level cannot replace another. */
  setLevel(level: CacheLevel | undefined): void {
    if (level && this.#level) {
      throw new ArgumentError(
        'BAD_ARGUMENT',
        `This RDD is already persisted as ${this.#level}, so its level cannot change to ${level}. Call unpersist() first.`,
      );
    }
    this.#releaseCache();
    this.#level = level;
    this.#node!.cache = level && this.#createSpec(level);
  }

  requestCheckpoint(): void {
    this.#node!.checkpoint ??= this.#createSpec('CHECKPOINT');
  }

  #releaseCache(): void {
    if (this.#node?.cache) this.#engine.releaseResource(this.#node.cache.id);
  }

  #createSpec(level: PersistLevel): PersistSpec {
    return { id: createResourceId(), level, rddId: this.#rddId };
  }
}
