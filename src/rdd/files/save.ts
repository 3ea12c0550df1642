import type { SaveTarget } from '../../plan/engine.ts';
import { createDirectoryExistsError } from '../../storage/files.ts';
import { Action, appendSteps } from '../core/action.ts';
import type { Lineage } from '../core/lineage.ts';
import { type StepSpec, planSteps } from '../../planner/index.ts';
import { requireWritablePath } from './paths.ts';

export async function saveRdd(
  rdd: Lineage,
  name: string,
  path: string,
  format: SaveTarget['format'],
  steps: StepSpec[] = [],
): Promise<void> {
  const outputDirectory = requireWritablePath(name, path);
  const action = new Action(rdd, name, appendSteps(steps));
  await action.execute(async (node) => {
    // The store checks again as it writes. This check avoids running the job.
    if ((await rdd.driver.engine.files.paths(outputDirectory)).length > 0)
      throw createDirectoryExistsError(outputDirectory);
    await action.runJob(planSteps(node, steps, action), undefined, { outputDirectory, format });
  });
}
