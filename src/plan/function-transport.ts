/** Sends a task's functions to a worker, without the parts that the worker has from earlier tasks. */
import type { ObjectGraph } from '../closure/serialized-function.ts';
import type { AnalyzedFunction } from './function-summary.ts';

/** The capacity of a worker's function cache. */
export const MAX_NAMED_FUNCTIONS = 1000;

/** A function's `name` alone, or the function. Without a `payload` it is in the shared graph. */
type SentFunction = string | (Omit<AnalyzedFunction, 'payload'> & { payload?: ObjectGraph });

export interface SentFunctions {
  byId: Map<number, SentFunction>;
  /** The graph that the job's functions share. `'previous'` is the one that the worker has. */
  sharedGraph: ObjectGraph | 'previous' | undefined;
}

/** The sending side, one for each worker. */
export class FunctionSender {
  readonly #names = new Set<string>();
  /** A graph grows when omitted functions are added to it, so its size is part of its identity. */
  #previous: { graph: WeakRef<ObjectGraph>; nodeCount: number; jobId: number } | undefined;

  encode(functions: Map<number, AnalyzedFunction>, jobId: number): SentFunctions {
    const byId = new Map<number, SentFunction>();
    let graph: ObjectGraph | undefined;
    for (const [id, serialized] of functions) {
      if (!serialized.name) graph = serialized.payload;
      byId.set(
        id,
        serialized.name
          ? this.#encodeNamed(serialized, serialized.name)
          : { ...serialized, payload: undefined },
      );
    }
    const previous = this.#previous;
    if (!graph && previous?.jobId === jobId) return { byId, sharedGraph: 'previous' };
    this.#previous = graph && { graph: new WeakRef(graph), nodeCount: graph.nodes.length, jobId };
    const isKnown = graph && previous?.graph.deref() === graph && previous.nodeCount === graph.nodes.length;
    return { byId, sharedGraph: isKnown ? 'previous' : graph };
  }

  #encodeNamed(serialized: AnalyzedFunction, name: string): SentFunction {
    if (this.#names.has(name)) return name;
    if (this.#names.size === MAX_NAMED_FUNCTIONS) return { ...serialized, name: undefined };
    this.#names.add(name);
    return serialized;
  }
}

/** The receiving side. It caches every function that has a `name`. */
export class FunctionReceiver {
  readonly #functionsByName = new Map<string, AnalyzedFunction>();
  #sharedGraph: ObjectGraph | undefined;

  decode({ byId, sharedGraph }: SentFunctions): Map<number, AnalyzedFunction> {
    if (sharedGraph !== 'previous') this.#sharedGraph = sharedGraph;
    return new Map(byId.entries().map(([id, sent]) => [id, this.#decodeFunction(sent)]));
  }

  #decodeFunction(sent: SentFunction): AnalyzedFunction {
    if (typeof sent === 'string') return this.#functionsByName.get(sent)!;
    const serialized = { ...sent, payload: sent.payload ?? this.#sharedGraph! };
    if (serialized.name) this.#functionsByName.set(serialized.name, serialized);
    return serialized;
  }
}
