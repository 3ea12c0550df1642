import axe from 'axe-core';
import { h, render } from 'preact';
import { expect, onTestFinished } from 'vitest';
import { LESSONS, SAMPLE_FILES } from '../../src/playground/lessons/index.ts';
import { runProgram } from '../../src/program/index.ts';
import { Activity } from '../../src/ui/activity/activity.ts';
import flowCss from '../../src/ui/flow/flow.css?inline';
import jobsCss from '../../src/ui/jobs/jobs.css?inline';
import themeCss from '../../src/ui/theme.css?inline';
import { createTestContext } from '../test-context.ts';

export const getLessonSource = (id: string) => LESSONS.find((candidate) => candidate.id === id)!.source;

export const createWordCountSource = (partitions: number) => `await sc
  .textFile('data/sample.txt', ${partitions})
  .flatMap((line) => line.toLowerCase().match(/[a-z]+/g) ?? [])
  .map((word) => [word, 1])
  .reduceByKey((a, b) => a + b)
  .sortBy(([, count]) => count, false)
  .take(10)`;

/** Renders a view of a traced context inside a shadow root, as the embed does. */
export async function mountView(View, props, { width = 700, ...options } = {}) {
  const sc = createTestContext({ trace: true, ...options });
  await sc.fs.write('data/sample.txt', SAMPLE_FILES['data/sample.txt']);
  const activity = new Activity();
  sc.subscribe((event) => activity.applyEvent(event));

  const host = document.body.appendChild(document.createElement('div'));
  host.style.cssText = `width: ${width}px; background: var(--k-surface)`;
  const root = host.attachShadow({ mode: 'open' });
  render([h('style', null, themeCss + flowCss + jobsCss), h(View, { activity, ...props })], root);
  onTestFinished(() => {
    render(null, root);
    host.remove();
  });

  /** Resolves when the view has rendered all earlier events. */
  const waitForRender = async () => {
    const notified = Promise.withResolvers<void>();
    const unsubscribe = activity.subscribe(notified.resolve);
    activity.applyEvent({ type: 'filesChange', time: Date.now() });
    await notified.promise;
    unsubscribe();
    await new Promise(requestAnimationFrame);
  };
  const queryAll = (selector: string) => [...root.querySelectorAll<HTMLElement>(selector)];
  return {
    sc,
    activity,
    host,
    root,
    queryAll,
    getTexts: (selector: string) =>
      queryAll(selector).map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim()),
    async run(source: string) {
      activity.startRun();
      try {
        return await runProgram(source, { sc });
      } finally {
        await waitForRender();
      }
    },
    async expectAccessible() {
      for (const scheme of ['light', 'dark']) {
        host.style.colorScheme = scheme;
        const { violations } = await axe.run(host);
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect(serious.map(({ id, nodes }) => `${scheme} ${id}: ${nodes[0].html}`)).toEqual([]);
      }
    },
  };
}
