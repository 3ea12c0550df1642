export interface Lesson {
  /** Also the name of its file in programs/. */
  id: string;
  group: string;
  title: string;
  /** Paragraphs, in which `backticks` mark code. */
  text: string[];
  source: string;
  /** Files that it reads, besides `SAMPLE_FILES`. */
  files?: Record<string, string>;
  settings?: { workers?: number; partitions?: number; memoryBytes?: number };
}

export type LessonDefinition = Omit<Lesson, 'group' | 'source'>;
