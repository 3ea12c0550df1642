/** The messages between the page and a driver worker. All are plain data. */
import type { SparkOptions } from '../../rdd/options.ts';
import type { Engine, Job, JobFunctions, JobOutcome, PrintedLine } from '../../plan/engine.ts';
import type { SparkEvent } from '../../plan/events.ts';
import type { SerializedError } from '../../plan/serialized-error.ts';
import type { WorkerHandshake } from '../../plan/task.ts';
import type { LoadedLanguage } from '../../languages/load-language.ts';
import type { FileStore } from '../../storage/files.ts';

/** The first rows of a printed value, as text. */
export interface Table {
  columns: string[];
  rows: string[][];
  totalRows: number;
  /** One number for each row, if the value is counts or a histogram. The first cell labels it. */
  bars?: number[];
}

/** A printed line, or the value of the program's last expression. */
export interface TextEntry {
  kind: 'line' | 'value';
  text: string;
  /** Set if a task printed it. */
  partition?: number;
  table?: Table;
}

export type OutputEntry =
  | TextEntry
  /** `input` is a line typed at a prompt. */
  | { kind: 'hint' | 'note' | 'input'; text: string }
  | { kind: 'error'; text: string; line?: number }
  /** The last lines of an output that exceeds the limit. It replaces an immediately preceding overflow entry. */
  | { kind: 'overflow'; skippedCount: number; last: TextEntry[] };

export interface RunRequest {
  source: string;
  language: LoadedLanguage;
  isPersistentScope: boolean;
  returnsResult: boolean;
}

export interface RunReply {
  failure?: SerializedError;
  value?: unknown;
  output?: string[];
}

export interface DriverOptions extends Pick<SparkOptions, 'defaultParallelism' | 'appName'> {
  /** The page's base URL, against which `fetch` resolves relative URLs. */
  baseUrl: string;
}

/** The methods that a driver worker exposes to the page. */
export interface DriverApi {
  /** `port` is connected to a `HostApi`. */
  start(port: MessagePort, options: DriverOptions): WorkerHandshake;
  run(request: RunRequest): Promise<RunReply>;
}

export type RpcReply<T = unknown> = { value: T; failure?: undefined } | { failure: SerializedError };

type ForwardedMethod =
  | 'cancelJob'
  | 'putSlices'
  | 'putBroadcast'
  | 'evictBroadcast'
  | 'releaseResource'
  | 'postEvent'
  | 'killWorker';

/** The `Engine` of a driver's session, with messages in place of callbacks. */
export interface EngineRpc extends Pick<Engine, ForwardedMethod> {
  runJob(job: Job): Promise<JobOutcome>;
  /** Answers the notice `serializeFunctions`. */
  supplyFunctions(jobKey: string, reply: RpcReply<JobFunctions>): void;
  callFileStore(method: keyof FileStore, args: unknown[]): Promise<RpcReply>;
}

/** The methods that the page exposes to a driver worker. */
export interface HostApi extends EngineRpc {
  /** Whether the driver has subscribers to send events to. */
  setListening(isListening: boolean): void;
  showOutput(entries: OutputEntry[]): void;
  /** The program called `close()`, which would terminate its worker without any event. */
  close(): void;
}

/** Sent to the driver on the port of the `HostApi`, and so ahead of the outcome of the job that caused it. */
export type DriverMessage =
  | { notice: 'print'; jobKey: string; lines: PrintedLine[] }
  | { notice: 'serializeFunctions'; jobKey: string; ids: Set<number> }
  | { notice: 'event'; event: SparkEvent };
