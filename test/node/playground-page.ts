import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** A page object for the playground. It locates elements by role and by name. */
export class PlaygroundPage {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.editor = page.getByRole('textbox', { name: 'Program' });
    this.prompt = page.getByRole('textbox', { name: 'Shell prompt' });
    this.log = page.getByRole('log');
    this.status = page.locator('.k-run-status');
  }

  getButton = (name) => this.page.getByRole('button', { name, exact: true });
  showTab = (name) => this.page.getByRole('tab', { name }).click();
  getSource = async () => (await this.editor.locator('.cm-line').allTextContents()).join('\n');

  /** Reloads the page, with no saved edits. */
  async open(address = this.url) {
    if (this.page.url().startsWith(this.url)) await this.page.evaluate(() => localStorage.clear());
    await this.page.goto('about:blank');
    await this.page.goto(address);
    await this.editor.waitFor();
  }

  async insertSource(source) {
    await this.editor.focus();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.insertText(source);
  }

  /** Replaces the editor's text, key by key. */
  async typeSource(source) {
    await this.editor.focus();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.type(source);
  }

  /** Waits until the completion list is open and accepts keys. CodeMirror ignores them for the first 75 ms. */
  async waitForCompletions() {
    await this.page.locator('.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)').waitFor();
    await this.page.waitForTimeout(250);
  }

  async selectFirstCompletion() {
    await this.waitForCompletions();
    await this.page.keyboard.press('ArrowDown');
  }

  async startRun(source) {
    if (source !== undefined) await this.insertSource(source);
    await this.getButton('Run').click();
  }

  async waitForRun() {
    await this.status.and(this.page.locator(':not([data-status=running], [data-status=idle])')).waitFor();
    return this.log.innerText();
  }

  /** Runs `source`, or the editor's current text, and returns the output. */
  async run(source) {
    await this.startRun(source);
    return this.waitForRun();
  }

  async enterLine(line) {
    await this.prompt.focus();
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press('Enter');
  }

  addFile(name, content) {
    const file = { name, buffer: Buffer.from(content), mimeType: 'text/plain' };
    return this.page.locator('input[type=file]').first().setInputFiles(file);
  }

  async getSeriousAxeViolations() {
    if (!(await this.page.evaluate(() => 'axe' in window))) await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
  }
}
