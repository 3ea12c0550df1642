import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const DOCS = readFileSync('docs/embed.md', 'utf8').replaceAll('\r\n', '\n');

/** Returns the code block of docs/embed.md that contains `text`. */
export function findDocumentedBlock(text) {
  return [...DOCS.matchAll(/^```\w+\n(.*?)\n```$/gms)].find(([, block]) => block.includes(text))[1];
}

export const createSnippetHtml = (code, attributes = '', parts = '') =>
  `<kindling-playground ${attributes}>${parts}<pre><code>${code.replaceAll('<', '&lt;')}</code></pre></kindling-playground>`;

/** Writes a page into `directory`, and returns its file name. */
export function writePage(directory, body, head) {
  const name = `${crypto.randomUUID()}.html`;
  writeFileSync(
    join(directory, name),
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<body>${body}`,
  );
  return name;
}

/** Returns a page object for the snippet at `index`. */
export function getSnippet(page, index = 0) {
  const element = page.locator('kindling-playground').nth(index);
  const getButton = (name) => element.getByRole('button', { name, exact: true });
  const log = element.getByRole('log');
  const waitForStatus = (status) => element.locator(`[role=status][data-status=${status}]`).waitFor();
  return {
    element,
    getButton,
    log,
    waitForStatus,
    editor: element.getByRole('textbox'),
    /** Returns the result of `run()`, or the fields of its error. */
    run: () =>
      element.evaluate((host) =>
        host.run().catch(({ name, message, line, output }) => ({ name, message, line, output })),
      ),
    waitForOutput: (text) => log.getByText(text).waitFor(),
  };
}
