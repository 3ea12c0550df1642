// CPU profiles of a tab and its workers, through the DevTools protocol.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openTab } from './measure.js';
import { printTable } from './report.js';

/** Returns a `send` function for each of the page's workers. Playwright has no session for one, so `session` relays. */
async function attachToWorkers(session) {
  const sessionIds = [];
  const pendingReplies = new Map();
  session.on('Target.attachedToTarget', ({ sessionId }) => sessionIds.push(sessionId));
  session.on('Target.receivedMessageFromTarget', ({ message }) => {
    const reply = JSON.parse(message);
    pendingReplies.get(reply.id)?.(reply);
  });
  await session.send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: false,
  });

  return sessionIds.map((sessionId) => async (method, params) => {
    const id = pendingReplies.size + 1;
    const reply = new Promise((resolve) => pendingReplies.set(id, resolve));
    await session.send('Target.sendMessageToTarget', {
      sessionId,
      message: JSON.stringify({ id, method, params }),
    });
    const { result, error } = await reply;
    if (error) throw new Error(`${method} failed in a worker: ${error.message}`);
    return result;
  });
}

function printSelfTimes(title, profiles, runs, count) {
  const selfTimes = new Map();
  for (const { nodes, samples, timeDeltas } of profiles) {
    const frames = new Map(nodes.map(({ id, callFrame }) => [id, callFrame]));
    samples.forEach((id, i) => {
      const { functionName, url, lineNumber } = frames.get(id);
      const location =
        lineNumber < 0 ? '' : `  ${url.startsWith('blob:') ? 'worker' : basename(url)}:${lineNumber + 1}`;
      const label = `${functionName.slice(0, 60) || '(anonymous)'}${location}`;
      selfTimes.set(label, (selfTimes.get(label) ?? 0) + (timeDeltas[i + 1] ?? 0) / 1000 / runs);
    });
  }
  const total = [...selfTimes.values()].reduce((a, b) => a + b, 0);
  const top = [...selfTimes].sort((a, b) => b[1] - a[1]).slice(0, count);
  printTable(title, [
    ['', 'Self ms per run', 'Share'],
    ...top.map(([label, ms]) => [label, ms.toFixed(1), `${((100 * ms) / total).toFixed(1)}%`]),
  ]);
}

/** Profiles the warm runs of `task`, or if `isFirstRun` its first, prints the self times and saves the profiles in `directory`. */
export async function profileTask(bench, task, directory, isFirstRun) {
  const tab = await openTab(bench, task);
  const runs = isFirstRun ? 1 : Math.ceil(bench.runs / 2);
  for (let i = 0; !isFirstRun && i < Math.max(bench.runs - runs, 1); i++) await tab.run();

  const session = await bench.browser.newCDPSession(tab.page);
  const threads = [(method, params) => session.send(method, params), ...(await attachToWorkers(session))];
  const sendToAll = (method, params) => Promise.all(threads.map((send) => send(method, params)));
  await sendToAll('Profiler.enable');
  await sendToAll('Profiler.setSamplingInterval', { interval: 500 });
  await sendToAll('Profiler.start');
  const times = [];
  for (let i = 0; i < runs; i++) times.push((await tab.run({ collectGarbage: false })).ms.toFixed(0));
  const profiles = (await sendToAll('Profiler.stop')).map((reply) => reply.profile);
  await tab.close();

  const [page, ...workers] = profiles;
  printSelfTimes('Page', [page], runs, 12);
  printSelfTimes(`${workers.length} workers, summed`, workers, runs, 30);
  profiles.forEach((threadProfile, i) =>
    writeFileSync(join(directory, `${i ? `worker-${i}` : 'page'}.cpuprofile`), JSON.stringify(threadProfile)),
  );
  console.log(
    `\n${task.name} took ${times.join(', ')} ms under the profiler. DevTools opens the profiles in ${directory}.`,
  );
}
