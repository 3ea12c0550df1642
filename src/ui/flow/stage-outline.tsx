import type { JSX } from 'preact';
import { formatCountWithNoun, formatBytes } from '../activity/format.ts';
import { type StageGroup, countColumns } from './layout.ts';
import type { Scene } from './scene.ts';
import { Step } from './step.tsx';

const MAX_NAMED_STAGES = 3;

/** The outline around the steps of one stage, with its shuffle write metrics. */
export function StageOutline({ group, scene }: { group: StageGroup; scene: Scene }): JSX.Element {
  const { stageId, rdds, rows } = group;
  const stages = rdds.flatMap(({ id }) => scene.stages.get(id) ?? []);
  const ids = [...new Set([stageId!, ...stages.map((stage) => stage.stageId)])].sort((a, b) => a - b);
  const idList = `${ids.slice(0, MAX_NAMED_STAGES).join(', ')}${ids.length > MAX_NAMED_STAGES ? ', …' : ''}`;
  const title =
    stageId === undefined ? 'Waiting for an action' : `Stage${ids.length > 1 ? 's' : ''} ${idList}`;
  const shuffleStages = stages.filter(
    ({ kind, succeededTaskCount: tasksDone }) => kind === 'shuffle' && tasksDone > 0,
  );
  const status = ['running', 'failed'].find((candidate) =>
    stages.some((stage) => stage.status === candidate),
  );
  return (
    <div class="k-flow-column" style={{ flexGrow: countColumns(group) }}>
      <div
        class="k-flow-stage"
        role="group"
        aria-label={title}
        data-status={stageId === undefined ? 'lazy' : status}
      >
        <span class="k-flow-stage-name">
          {title}
          {status && `, ${status}`}
        </span>
        {rows.map((row) => (
          <div class="k-flow-row" key={row[0][0].id}>
            {row.map((chain) => (
              <div class="k-flow-chain" key={chain[0].id}>
                {chain.map((rdd) => (
                  <Step key={rdd.id} rdd={rdd} scene={scene} />
                ))}
              </div>
            ))}
          </div>
        ))}
      </div>
      {shuffleStages.slice(0, MAX_NAMED_STAGES).map(({ stageId: id, name, rddIds, metrics }) => (
        <p class="k-flow-shuffle" key={id}>
          <b>Shuffle{(shuffleStages.length > 1 || rddIds.at(-1) !== rdds.at(-1)!.id) && ` for ${name}`}</b>{' '}
          <span>{formatCountWithNoun(metrics.shuffleWriteRecords, 'record')}</span>{' '}
          <span>{formatBytes(metrics.shuffleWriteBytes)}</span>
        </p>
      ))}
    </div>
  );
}
