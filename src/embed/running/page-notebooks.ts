// Maps the snippets of the page to notebooks. A snippet that is not linked is a notebook of one cell.
import { Notebook } from '../../notebook/notebook.ts';
import { readAssetUrls } from '../language-attributes.ts';
import { pageSnippets, type SnippetCell } from './snippet-cell.ts';
import { type SnippetInput, SnippetKernel, type SnippetRunContext } from './snippet-kernel.ts';

export type SnippetNotebook = Notebook<SnippetCell, SnippetInput, SnippetRunContext>;

const linkedNotebooks = new Map<string, SnippetNotebook>();
const standaloneNotebooks = new WeakMap<SnippetCell, SnippetNotebook>();

/** Returns `undefined` for a snippet that is not linked. */
export const getNotebookName = ({ host }: SnippetCell): string | undefined =>
  (host.isConnected && host.getAttribute('notebook')) || undefined;

const compareDocumentOrder = (a: SnippetCell, b: SnippetCell): number =>
  a.host.compareDocumentPosition(b.host) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

export const listLinkedSnippets = (name: string): SnippetCell[] =>
  [...pageSnippets].filter((snippet) => getNotebookName(snippet) === name).sort(compareDocumentOrder);

function getInput(snippet: SnippetCell): SnippetInput {
  const { source } = snippet;
  try {
    const { language, partitions, files, setup } = snippet.declaration;
    return { source, language, partitions, files, setup };
  } catch (error) {
    return { source, declarationError: (error as Error).message };
  }
}

function createNotebook(listCells: () => SnippetCell[], isLinked: boolean): SnippetNotebook {
  return new Notebook({
    listCells,
    getInput,
    createKernel(firstInput) {
      // An invalid first snippet fails when it is executed, so its kernel's options have no effect.
      const { partitions, setup } =
        'declarationError' in firstInput ? { partitions: 1, setup: [] } : firstInput;
      const assetUrls = readAssetUrls(listCells().map(({ host }) => host));
      return new SnippetKernel({
        partitions,
        assetUrls,
        isPersistentScope: isLinked || setup.length > 0,
      });
    },
  });
}

export function getNotebook(snippet: SnippetCell): SnippetNotebook {
  const name = getNotebookName(snippet);
  let notebook = name ? linkedNotebooks.get(name) : standaloneNotebooks.get(snippet);
  if (notebook) return notebook;
  if (name) linkedNotebooks.set(name, (notebook = createNotebook(() => listLinkedSnippets(name), true)));
  else standaloneNotebooks.set(snippet, (notebook = createNotebook(() => [snippet], false)));
  return notebook;
}
