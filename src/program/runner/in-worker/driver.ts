import { type Remote, wrap } from 'comlink';
import { formatValue } from '../../../data/format.ts';
import { getObjectKind } from '../../../data/kinds.ts';
import { KindlingError, SparkContext } from '../../../index.ts';
import { getErrorLine, serializeError } from '../../../plan/serialized-error.ts';
import { type ExecuteOptions, executeProgram } from '../../execute.ts';
import type { OutputDetail, ProgramError } from '../../index.ts';
import { ProgramScope } from '../../scope.ts';
import type { DriverOptions, HostApi, RunReply, RunRequest } from '../protocol.ts';
import { setFetchBaseUrl } from './fetch-base-url.ts';
import { OutputSender } from './output-sender.ts';
import { PendingWork } from './pending-work.ts';
import { RemoteEngine } from './remote-engine.ts';

const AWAIT_HINT =
  'An await seems to be missing. Actions such as collect() and count() give a Promise: write await rdd.collect().';

/** Returns `value` if it can be structured-cloned, and otherwise its formatted text. */
function toCloneable(value: unknown): unknown {
  // A clone of an RDD or another class instance would lose its prototype and private fields.
  if (typeof value === 'object' && value !== null && !getObjectKind(value)) return formatValue(value);
  try {
    return structuredClone(value);
  } catch {
    return formatValue(value);
  }
}

/** Runs programs inside a driver worker, and reports what they print to the page. */
export class WorkerDriver {
  readonly #host: Remote<HostApi>;
  readonly #sc: SparkContext;
  readonly #work = new PendingWork();
  readonly #scope = new ProgramScope();
  #output: OutputSender;

  constructor(port: MessagePort, { baseUrl, ...options }: DriverOptions) {
    this.#host = wrap<HostApi>(port);
    this.#sc = SparkContext.fromEngine(new RemoteEngine(this.#host, port, this.#work), {
      ...options,
      trace: true,
    });
    this.#output = this.#createOutputSender();
    this.#work.trackTimers();
    setFetchBaseUrl(baseUrl);
    self.close = () => void this.#host.close();
    self.addEventListener('error', (event) => this.#showUncaught(event, event.error ?? event.message));
    self.addEventListener('unhandledrejection', (event) => this.#showUncaught(event, event.reason));
  }

  async run({ source, language, isPersistentScope, returnsResult }: RunRequest): Promise<RunReply> {
    const output = (this.#output = this.#createOutputSender());
    if (!isPersistentScope) this.#sc.driver.sharedState.nextRddId = 0;
    let reply: RunReply;
    try {
      const options: ExecuteOptions = {
        sc: this.#sc,
        scope: isPersistentScope ? this.#scope : undefined,
        onOutput: (text, detail) => this.#print(text, detail),
      };
      const result = await executeProgram(source, options, () => language);
      if (result.value !== undefined)
        output.showValue(result.printed ?? formatValue(result.value), result.value);
      void output.flush();
      if (await this.#work.hasCalls()) output.sendDiagnostic({ kind: 'hint', text: AWAIT_HINT });
      await this.#work.waitUntilIdle(!isPersistentScope);
      reply = returnsResult ? { value: toCloneable(result.value), output: result.output } : {};
    } catch (error) {
      this.#showError(error);
      // `rdd.collect().map(…)` fails as a TypeError, with its job still under way.
      if (error instanceof TypeError && (await this.#work.hasCalls()))
        output.sendDiagnostic({ kind: 'hint', text: AWAIT_HINT });
      reply = {
        failure: serializeError(error),
        output: returnsResult ? (error as ProgramError).output : undefined,
      };
    }
    await output.flush();
    return reply;
  }

  #createOutputSender(): OutputSender {
    return new OutputSender((entries) => this.#host.showOutput(entries));
  }

  #print(text: string, { partition, args = [] }: OutputDetail): void {
    this.#output.print({ kind: 'line', text, partition }, args.at(-1));
    if (args.some((arg) => arg instanceof Promise) || text.includes('[object Promise]'))
      this.#output.sendDiagnostic({ kind: 'hint', text: AWAIT_HINT });
  }

  #showError(error: unknown): void {
    const text = error instanceof KindlingError ? error.message : formatValue(error);
    this.#output.sendDiagnostic({ kind: 'error', text, line: getErrorLine(error) });
  }

  #showUncaught(event: Event, error: unknown): void {
    event.preventDefault();
    this.#showError(error);
  }
}
