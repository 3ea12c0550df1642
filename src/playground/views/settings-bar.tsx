import { formatBytes } from '../../ui/activity/format.ts';
import { useChanges } from '../../ui/observable.ts';
import { CHOICES, type Settings } from '../workspace/settings.ts';
import type { PlaygroundModel } from '../playground-model.ts';

const CONTROLS: { name: keyof Settings; label: string; help: string; format: (value: number) => string }[] = [
  { name: 'workers', label: 'Workers', help: 'How many tasks run at once', format: String },
  {
    name: 'partitions',
    label: 'Partitions',
    help: 'sc.defaultParallelism: how many partitions parallelize and range make',
    format: String,
  },
  {
    name: 'memoryBytes',
    label: 'Memory',
    help: 'Shuffle and cache data past this budget spills to disk',
    format: formatBytes,
  },
];

export function SettingsBar({ model }: { model: PlaygroundModel }) {
  const { settings } = model;
  useChanges(model);
  return (
    <div class="k-settings" role="group" aria-label="Cluster settings">
      {CONTROLS.map(({ name, label, help, format }) => (
        <span key={name} title={help}>
          <label for={`setting-${name}`}>{label}</label>
          <select
            id={`setting-${name}`}
            class="k-field"
            value={settings[name]}
            disabled={model.isRunning}
            onChange={({ currentTarget }) => model.updateSettings({ [name]: Number(currentTarget.value) })}
          >
            {[...new Set([...CHOICES[name], settings[name]])]
              .sort((a, b) => a - b)
              .map((value) => (
                <option key={value} value={value}>
                  {format(value)}
                </option>
              ))}
          </select>
        </span>
      ))}
    </div>
  );
}
