import { expose } from 'comlink';
import { BlockReader } from '../../src/data/block-reader.ts';
import { SPLIT_FUNCTION_NAME } from '../../src/plan/function-summary.ts';
import { compileShapeReader } from '../pipeline/codegen/compile.ts';
import { splitString } from '../text/split-string.ts';
import { captureConsole, postWorkerMessage } from './printer.ts';
import { restrictWorkerGlobals } from './restrict-globals.ts';
import { taskWorkerApi } from './worker-api.ts';

/** Prepares this worker's global scope for user code, and starts to accept tasks. */
export function startTaskWorker(): void {
  triggerFirstDetach();
  BlockReader.shapeReaderFactory = compileShapeReader;
  Object.defineProperty(globalThis, SPLIT_FUNCTION_NAME, { value: splitString });
  captureConsole();
  restrictWorkerGlobals();
  // A worker that closes itself fires no event, so it asks the page to terminate it instead.
  self.close = () => postWorkerMessage({ notice: 'closing' });
  expose(taskWorkerApi);
}

/** V8 discards all optimized code that uses a typed array when it first transfers a buffer with several views. */
function triggerFirstDetach(): void {
  new Uint8Array(8).subarray(1).subarray(1).buffer.transfer();
}
