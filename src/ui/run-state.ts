import { getLanguage, type Language } from '../languages/registry.ts';
import { getErrorLine, type Runner, type RunResult } from '../program/runner/index.ts';
import { Activity } from './activity/activity.ts';
import { Observable } from './observable.ts';
import { OutputLog } from './output/output-log.ts';

/** The view state of one run: status, output, RDDs and jobs. */
export class RunState extends Observable {
  readonly output: OutputLog;
  readonly activity = new Activity();
  status: 'idle' | 'running' | RunResult['status'] = 'idle';
  /** The duration of the last run. */
  durationSeconds = 0;
  errorLine: number | undefined;
  /** Set while a language's assets are downloading. `fraction` goes from 0 to 1. */
  download: { language: Language; fraction: number } | undefined;
  #startTime = 0;

  constructor(output = new OutputLog()) {
    super();
    this.output = output;
  }

  get isRunning(): boolean {
    return this.status === 'running';
  }

  markStarted(): void {
    this.#startTime = performance.now();
    this.status = 'running';
    this.errorLine = undefined;
    this.notifyListeners();
  }

  markFinished({ status, error }: RunResult): void {
    this.status = status;
    this.durationSeconds = (performance.now() - this.#startTime) / 1000;
    this.errorLine = getErrorLine(error);
    this.notifyListeners();
  }

  /** Downloads the assets of a language for `runner`, and reports the progress in `download`. */
  async downloadAssets(runner: Runner, languageName: string | undefined, signal: AbortSignal): Promise<void> {
    const setProgress = (fraction?: number): void => {
      this.download = fraction === undefined ? undefined : { language: getLanguage(languageName), fraction };
      this.notifyListeners();
    };
    await runner.downloadAssets(languageName, setProgress, signal).finally(setProgress);
  }
}
