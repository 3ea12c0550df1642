import { ArgumentError } from '../errors.ts';
import { getLanguages } from '../languages/registry.ts';
import { HIDDEN_PARTS, readCodeText } from './code-text.ts';
import { readLanguage } from './language-attributes.ts';
import { settings, TAG } from './settings.ts';

export type DeclaredFile = { path: string; text: string } | { path: string; url: string };

/** The snippet's configuration, parsed from the element's attributes and children. */
export interface Declaration {
  /** The `name` of a registered language. */
  language: string;
  partitions: number;
  views: View[];
  files: DeclaredFile[];
  setup: string[];
}

const VIEWS = ['flow', 'jobs'] as const;
export type View = (typeof VIEWS)[number];

const createAttributeError = (name: string, value: string, expected: string): ArgumentError =>
  new ArgumentError('BAD_ARGUMENT', `<${TAG}> has ${name}="${value}", but ${name} must be ${expected}.`);

/** The last `pre`, since a table of line numbers puts its own first, or the table if each row has a `pre`. */
export function findCodeBlock(host: Element): Element {
  const block = [...host.querySelectorAll('pre')].findLast((pre) => !pre.closest(HIDDEN_PARTS)) ?? host;
  const table = block.closest('table');
  return table && host.contains(table) && table.querySelector('tr:has(pre) ~ tr pre') ? table : block;
}

export function readSource(host: Element): string {
  const block = findCodeBlock(host);
  const code = readCodeText(block.querySelector(':scope > code:only-of-type') ?? block);
  // Markup outside a `pre` indents with no-break spaces, which some languages reject.
  return code.replace(/^[ \xa0]+/gm, (indent) => ' '.repeat(indent.length));
}

function readDeclaredFile(part: HTMLElement): DeclaredFile {
  const path = part.dataset.file!;
  const url = part.getAttribute('href');
  return url === null ? { path, text: readCodeText(part) } : { path, url };
}

/** Throws if `host` is empty or has an invalid attribute value. */
export function readDeclaration(host: Element): Declaration {
  if (!host.hasChildNodes()) {
    const advice =
      'Put a <pre> in it, and keep it out of any <p>, where the HTML parser ends it at the <pre>.';
    throw new ArgumentError('BAD_ARGUMENT', `<${TAG}> holds no code. ${advice}`);
  }

  const language = readLanguage(host);
  if (!language) {
    const names = getLanguages().map(({ name }) => name);
    const expected = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);
    throw createAttributeError('language', host.getAttribute('language')!, expected);
  }

  const partitions = host.getAttribute('partitions') ?? '2';
  if (!/^[1-9]\d*$/.test(partitions))
    throw createAttributeError('partitions', partitions, 'a positive integer');

  const viewList = host.getAttribute('views') ?? settings.views ?? '';
  const views = [...new Set(viewList.match(/[^\s,]+/g))] as View[];
  if (!views.every((view) => VIEWS.includes(view)))
    throw createAttributeError('views', viewList, 'flow, jobs or both');

  return {
    language: language.name,
    partitions: Number(partitions),
    views,
    files: [...host.querySelectorAll<HTMLElement>('[data-file]')].map(readDeclaredFile),
    setup: [...host.querySelectorAll('[data-setup]')].map(readCodeText),
  };
}
