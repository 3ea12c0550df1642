import { getDataBytes } from '../../src/plan/partitioned-data.ts';
import type { WorkingSizes } from '../../src/plan/limits.ts';
import { optimizations } from '../../src/plan/optimizations.ts';
import type { Task, TaskResult } from '../../src/plan/task.ts';
import { addErrorContext } from '../pipeline/task-errors.ts';
import { startRuntime } from './foreign.ts';
import { clearShapes } from '../keys/shapes.ts';
import { Arena } from '../memory/arena.ts';
import type { MemoryPool } from '../memory/memory-pool.ts';
import { openInput } from './open-input.ts';
import { Printer } from './printer.ts';
import { TaskScope } from './task-scope.ts';
import { getOutputErrorContext, writeOutput } from './write-output.ts';

export async function runTask(task: Task, sizes: WorkingSizes, pool: MemoryPool): Promise<TaskResult> {
  const { output, partition } = task;
  optimizations.takeApplied();
  clearShapes();
  const scope = new TaskScope(task, sizes, new Arena(pool));
  const { memory } = scope;
  Printer.current = scope.printer;
  try {
    scope.runtime = await startRuntime(task.input, scope);
    const work = writeOutput(openInput(task.input, scope, partition), output, scope, partition);
    let step;
    do {
      step = work.next();
      if (memory.hasPendingSpills) await memory.saveSpills();
    } while (!step.done);

    const { blocks, outputs, shuffleRecordCount } = step.value;
    scope.runtime?.finish();
    const updates = scope.variables.getAccumulatorUpdates();
    scope.cacheWriter.commit();
    const metrics = {
      shuffleWriteRecords: shuffleRecordCount,
      shuffleWriteBytes:
        output.to === 'shuffle' ? outputs.reduce((total, data) => total + getDataBytes(data), 0) : 0,
      spilledBytes: memory.spilledBytes,
    };
    return {
      blocks,
      outputs,
      updates,
      metrics,
      appliedOptimizations: [...new Set([...task.appliedRules, ...optimizations.takeApplied()])],
      persisted: scope.cacheWriter.persisted,
      traces: scope.tracer.getTraces(),
    };
  } catch (error) {
    throw addErrorContext(error, getOutputErrorContext(output, partition));
  } finally {
    memory.arena.release();
    scope.runtime?.dispose();
    scope.printer.flush();
    Printer.current = undefined;
    await memory.removeTemporarySpills();
  }
}
