import { FunctionSerializer } from '../../closure/serialize.ts';
import type { SerializedFunction } from '../../closure/serialized-function.ts';
import { summarizeFunction } from '../../optimizer/analysis/analyze-function.ts';
import type { JobFunctions } from '../../plan/engine.ts';
import { sortTopologically } from '../../plan/graph.ts';
import { getCallSites, getResources, type PlanNode, type ResourceId } from '../../plan/nodes.ts';
import { getUserFunctions, type UserFn } from '../../plan/steps.ts';
import { resolveUserFunction } from './user-functions.ts';

/** The driver's objects behind the handles that a function can capture. */
interface AccumulatorVariable {
  add(amount: unknown): void;
}
interface BroadcastVariable {
  readonly resourceIds: ResourceId[];
}

/** The shuffles, caches and checkpoints that a job has written. The scheduler may have lost them since. */
const completedResources = new WeakSet<object>();

/** Call it when a job has computed every partition of the last of `nodes`. */
export function markCompleted(nodes: PlanNode[]): void {
  for (const resource of nodes.flatMap(getResources)) completedResources.add(resource);
}

/** The serialized user functions of one action, and the shared variables that they capture. */
export class ActionFunctions {
  readonly serialized: JobFunctions = { byId: new Map(), broadcastIds: [] };
  /** By handle id. It also keeps the broadcasts from being freed while they are in use. */
  readonly #sharedVariables = new Map<string, object>();
  readonly #serializer = new FunctionSerializer((variable, handle) => {
    if (handle.kind === 'TaskContext') return;
    this.#sharedVariables.set(handle.id, variable);
    if (handle.kind === 'broadcast')
      this.serialized.broadcastIds.push(...(variable as BroadcastVariable).resourceIds);
  });

  /** Adds a job's update to the accumulator with the handle `id`. */
  addToAccumulator(id: string, amount: unknown): void {
    (this.#sharedVariables.get(id) as AccumulatorVariable).add(amount);
  }

  /** Serializes the functions that computing `node` requires, assuming that completed shuffles and caches still exist. */
  addRequiredFunctions(node: PlanNode): void {
    const isCompleted = (member: PlanNode): boolean =>
      getResources(member).some((resource) => completedResources.has(resource));
    const members = sortTopologically(node, (member) => (isCompleted(member) ? [] : member.parents));
    this.#addFunctions(listFunctions(members.filter((member) => !isCompleted(member))));
  }

  /** Adds the functions of `nodes` that have one of `ids`. */
  addOmittedFunctions(nodes: PlanNode[], ids: Set<number>): JobFunctions {
    this.#addFunctions(listFunctions(nodes).filter(({ user }) => ids.has(user)));
    return this.serialized;
  }

  /** A function or value that is serialized already keeps the state that it had then. */
  #addFunctions(references: UserFn[]): void {
    const { byId } = this.serialized;
    const added = new Map<number, SerializedFunction>();
    for (const reference of references) {
      if (byId.has(reference.user) || added.has(reference.user)) continue;
      const { fn, operator } = resolveUserFunction(reference);
      added.set(reference.user, this.#serializer.add(fn, operator));
    }
    // A summary depends on the shared variables that this finds.
    this.#serializer.finish();
    for (const [id, serialized] of added) byId.set(id, { ...serialized, ...summarizeFunction(serialized) });
  }
}

function listFunctions(nodes: PlanNode[]): UserFn[] {
  return nodes
    .flatMap((node) => [...getCallSites(node), node.body.kind === 'shuffle' ? node.partitioner : undefined])
    .flatMap(getUserFunctions);
}
