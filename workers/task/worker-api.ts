import { transfer } from 'comlink';
import { serializeError } from '../../src/plan/serialized-error.ts';
import { FunctionReceiver } from '../../src/plan/function-transport.ts';
import { WORKING_SIZES } from '../../src/plan/limits.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import {
  BATCH_TIMEOUT_MS,
  MIN_TRANSFER_BYTES,
  type TaskReply,
  type TaskWorkerApi,
} from '../../src/plan/task.ts';
import { VERSION } from '../../src/plan/version.ts';
import { canCompile } from '../pipeline/codegen/compile.ts';
import { installZlib } from '../files/gzip.ts';
import { textCache } from '../files/text-cache.ts';
import { MemoryPool } from '../memory/memory-pool.ts';
import { cachedPartitions } from './partition-cache.ts';
import { unsentReplies } from './printer.ts';
import { runTask } from './run-task.ts';
import { broadcasts } from './shared-variables.ts';

let sizes = WORKING_SIZES;
let memoryPool: MemoryPool;
const functionReceiver = new FunctionReceiver();

function acquireLivenessLock(lock: string): Promise<boolean> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(false);
    navigator.locks.request(lock, () => new Promise(() => resolve(true))).catch(() => resolve(false));
  });
}

function getTransferables(reply: TaskReply): ArrayBuffer[] {
  if (reply.failure) return [];
  const { blocks, outputs, persisted } = reply.result;
  const data = [...outputs, ...persisted.flatMap((partition) => partition.outputs ?? [])].map(
    (output) => output.data,
  );
  return [...blocks, ...data].flatMap((bytes) =>
    bytes instanceof Blob || bytes.buffer.byteLength < MIN_TRANSFER_BYTES ? [] : [bytes.buffer],
  );
}

export const taskWorkerApi: TaskWorkerApi = {
  async start(setup) {
    sizes = setup.sizes;
    memoryPool = new MemoryPool(setup.poisonsReleasedMemory);
    optimizations.setDisabled(setup.disabledOptimizations);
    textCache.setCapacity(setup.textCacheBytes, setup.workerCount);
    return {
      version: VERSION,
      canCompile: canCompile(),
      holdsLock: await acquireLivenessLock(setup.livenessLockName),
    };
  },

  async run(batch, input) {
    const startTime = performance.now();
    const functions = functionReceiver.decode(batch.functions);
    for (const [id, serialized] of batch.broadcasts) broadcasts.set(id, { serialized });
    let [startedCount, durationMs] = [0, 0];
    for (const task of batch.tasks) {
      const reply = await runTask({ ...task, functions }, sizes, memoryPool).then<TaskReply, TaskReply>(
        (result) => ({ result }),
        (error) => ({ failure: serializeError(error) }),
      );
      unsentReplies.push(reply);
      startedCount++;
      durationMs = performance.now() - startTime;
      if (reply.failure || durationMs > BATCH_TIMEOUT_MS) break;
    }
    const replies = unsentReplies.splice(0);
    return transfer(
      { replies, taskDurationMs: durationMs / startedCount, input },
      replies.flatMap(getTransferables).concat(input ?? []),
    );
  },

  installZlib,

  readCached: (key) => cachedPartitions.get(key),

  removeBlocks(keys) {
    for (const key of keys) {
      cachedPartitions.delete(key);
      broadcasts.delete(key);
    }
  },
};
