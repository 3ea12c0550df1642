import accessLog from './data/access-log.txt?raw';
import type { LessonDefinition } from './lesson.ts';

/** Lessons with complete applications. */
export const APPLICATION_LESSONS: LessonDefinition[] = [
  {
    id: 'log-analysis',
    title: 'Log analysis',
    text: [
      'Most real jobs have this shape: parse the lines, set aside those that make no sense, cache the rest, and ask several questions of it.',
      '`flatMap` does the parsing, since it can return one record or none. Point at the broken line in Data flow to see it dropped.',
    ],
    files: { 'lessons/access.log': accessLog },
  },
  {
    id: 'page-rank',
    title: 'PageRank',
    text: [
      'A page matters if pages that matter link to it. In each round, every page shares its rank among the pages that it links to, and its new rank is worked out from the shares that it gets.',
      'The loop only builds a lineage: one action then runs all ten rounds. `links` and `ranks` are partitioned alike, so the `join` needs no shuffle, and each round costs just one. Untick Show records to see the shape of it.',
    ],
    settings: { partitions: 2 },
  },
  {
    id: 'k-means',
    title: 'k-means',
    text: [
      'k-means finds clusters. Each round gives every point to its nearest centre, and then moves each centre to the mean of its points. It ends when no centre moves.',
      'The driver needs the new centres before it can go on, so here every round is a job of its own. The points are cached, and only the few centres travel.',
    ],
    settings: { partitions: 2 },
  },
];
