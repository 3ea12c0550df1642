export interface Settings {
  workers: number;
  partitions: number;
  memoryBytes: number;
}

const [KiB, MiB] = [2 ** 10, 2 ** 20];

/** Independent of the hardware, so that a program's output is reproducible. */
const DEFAULTS: Settings = { workers: 2, partitions: 2, memoryBytes: 512 * MiB };

/** The options of each control. A lesson or link may use any integer from 1 to the last option. */
export const CHOICES: Record<keyof Settings, number[]> = {
  workers: [1, 2, 3, 4, 6, 8, 12, 16],
  partitions: [1, 2, 3, 4, 6, 8, 16, 32, 64, 200, 1000],
  memoryBytes: [KiB, 64 * KiB, MiB, 16 * MiB, 128 * MiB, 512 * MiB, 1024 * MiB],
};

/** Validates untrusted `input`. A missing or out-of-range field takes its default. */
export function parseSettings(input: unknown): Settings {
  const parseField = (name: keyof Settings): number => {
    const value: number = Object(input)[name];
    return Number.isInteger(value) && value >= 1 && value <= CHOICES[name].at(-1)! ? value : DEFAULTS[name];
  };
  return {
    workers: parseField('workers'),
    partitions: parseField('partitions'),
    memoryBytes: parseField('memoryBytes'),
  };
}

export function areSettingsEqual(a: Settings, b: Settings): boolean {
  return (Object.keys(DEFAULTS) as (keyof Settings)[]).every((name) => a[name] === b[name]);
}
