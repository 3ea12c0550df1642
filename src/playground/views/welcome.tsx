import { getSeriesColor } from '../../ui/activity/format.ts';
import { Icon } from '../../ui/controls/icon.tsx';
import { LESSONS } from '../lessons/index.ts';
import { getLessonFragment } from '../workspace/workspace.ts';

const COLUMN_CENTERS = [36, 110, 184];

/** The placeholder for the flow view before the first run. */
export function Welcome() {
  return (
    <div class="k-welcome">
      <svg viewBox="0 0 220 124" aria-hidden="true">
        {COLUMN_CENTERS.map((x, partition) => (
          <g key={x} stroke="currentColor" style={{ color: getSeriesColor(partition) }}>
            {[2, 38, 100].map((y) => (
              <rect key={y} x={x - 30} y={y} width={60} height={22} rx={6} />
            ))}
            <path
              opacity={0.6}
              d={`M${x} 24V38${COLUMN_CENTERS.map((to) => `M${x} 60C${x} 84 ${to} 76 ${to} 100`).join('')}`}
            />
          </g>
        ))}
      </svg>
      <h2>See what Spark does</h2>
      <p>
        Press Run, and each RDD of the program appears here with the real records of its partitions. Point at
        a record to see what it became.
      </p>
      <a class="k-button" href={getLessonFragment(LESSONS[0])}>
        New to Spark? Start here
        <Icon name="right" />
      </a>
    </div>
  );
}
