import { transfer } from 'comlink';
import type { Engine, JobFunctions } from '../../plan/engine.ts';
import { deserializeError, serializeError } from '../../plan/serialized-error.ts';
import { type FileAccess, getCallFileAccesses, getJobFileAccesses } from './file-access.ts';
import type { DriverMessage, EngineRpc, RpcReply } from './protocol.ts';

/** The page's side of a `RemoteEngine`. It forwards calls to `getSession()`, and sends a job's callbacks as messages. */
export function createEngineRpc(
  getSession: () => Engine,
  sendMessage: (message: DriverMessage) => void,
  onFileAccess?: (access: FileAccess) => void,
): EngineRpc {
  const functionRequests = new Map<string, (reply: RpcReply<JobFunctions>) => void>();

  async function requestFunctions(jobKey: string, ids: Set<number>): Promise<JobFunctions> {
    const reply = await new Promise<RpcReply<JobFunctions>>((resolve) => {
      functionRequests.set(jobKey, resolve);
      sendMessage({ notice: 'serializeFunctions', jobKey, ids });
    });
    if (reply.failure) throw deserializeError(reply.failure);
    return reply.value;
  }

  return {
    async runJob(job) {
      if (onFileAccess) getJobFileAccesses(job).forEach(onFileAccess);
      const outcome = await getSession().runJob(job, {
        print: (lines) => sendMessage({ notice: 'print', jobKey: job.key, lines }),
        serializeFunctions: (ids) => requestFunctions(job.key, ids),
      });
      return transfer(outcome, [...new Set(outcome.results.flat().map(({ buffer }) => buffer))]);
    },
    supplyFunctions(jobKey, reply) {
      functionRequests.get(jobKey)?.(reply);
      functionRequests.delete(jobKey);
    },
    cancelJob: (jobKey) => getSession().cancelJob(jobKey),
    putSlices: (id, slices) => getSession().putSlices(id, slices),
    putBroadcast: (id, value) => getSession().putBroadcast(id, value),
    evictBroadcast: (id) => getSession().evictBroadcast(id),
    releaseResource: (id) => getSession().releaseResource(id),
    postEvent: (event) => getSession().postEvent(event),
    killWorker: (workerId) => getSession().killWorker(workerId),
    async callFileStore(method, args) {
      const { files } = getSession();
      try {
        const value: unknown = await Reflect.apply(files[method], files, args);
        if (onFileAccess) getCallFileAccesses(method, String(args[0]), value).forEach(onFileAccess);
        return { value };
      } catch (error) {
        return { failure: serializeError(error) };
      }
    },
  };
}
