/** Completion and hover docs for the API. */
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import type { EditorState } from '@codemirror/state';
import type { EditorView, Tooltip } from '@codemirror/view';
import type { SyntaxNode } from '@lezer/common';
import reference, { type ApiMember } from 'virtual:api-reference';

const GLOBALS: Record<string, string | undefined> = {
  sc: 'SparkContext',
  SparkContext: 'SparkContext',
  TaskContext: 'TaskContext',
};
const GLOBAL_COMPLETIONS: Completion[] = ['sc', 'SparkContext', 'TaskContext', 'StorageLevel', 'console'].map(
  (label) => ({ label, type: 'variable' }),
);
const STORAGE_LEVELS: Completion[] = ['MEMORY_ONLY', 'MEMORY_AND_DISK', 'DISK_ONLY'].map((label) => ({
  label,
}));

const getNodeText = (state: EditorState, { from, to }: SyntaxNode): string => state.sliceDoc(from, to);

/** Returns the last declaration of the name of `use` that precedes it. */
function findDefinition(state: EditorState, use: SyntaxNode): SyntaxNode | undefined {
  const name = getNodeText(state, use);
  let definition: SyntaxNode | undefined;
  syntaxTree(state).iterate({
    to: use.from,
    enter({ name: kind, node }) {
      if (kind === 'VariableDefinition' && getNodeText(state, node) === name) definition = node;
    },
  });
  return definition;
}

/** Infers the API class of the expression `node` from its calls and variable initializers. */
function inferClassName(state: EditorState, node: SyntaxNode | null | undefined): string | undefined {
  switch (node?.name) {
    case 'CallExpression':
      return inferClassName(state, node.firstChild);
    case 'NewExpression':
    case 'ParenthesizedExpression':
      return inferClassName(state, node.firstChild?.nextSibling);
    case 'MemberExpression':
      return findApiMember(state, node.getChild('PropertyName'))?.gives;
    case 'VariableName': {
      const name = getNodeText(state, node);
      if (Object.hasOwn(GLOBALS, name)) return GLOBALS[name];
      const definition = findDefinition(state, node);
      // An undeclared name probably refers to an RDD from an earlier shell input.
      if (!definition) return name in globalThis ? undefined : 'RDD';
      let equals = definition.nextSibling;
      if (equals?.name === 'TypeAnnotation') equals = equals.nextSibling;
      const value = equals?.name === 'Equals' ? equals.nextSibling : undefined;
      return value && value.to <= node.from ? inferClassName(state, value) : undefined;
    }
    default:
      return undefined;
  }
}

function findApiMember(state: EditorState, property: SyntaxNode | null): ApiMember | undefined {
  if (property?.name !== 'PropertyName') return undefined;
  const owner = inferClassName(state, property.parent?.firstChild);
  return reference[owner ?? '']?.find(({ name }) => name === getNodeText(state, property));
}

function createElement(tagName: string, children: (Node | string)[], className = ''): HTMLElement {
  const element = Object.assign(document.createElement(tagName), { className });
  element.append(...children);
  return element;
}

function renderMemberDoc({ signature, summary, example }: ApiMember): HTMLElement {
  const summaryNodes = summary
    .split('`')
    .map((text, index) => (index % 2 ? createElement('code', [text]) : text));
  const sections = [createElement('pre', [signature], 'k-api-signature'), createElement('p', summaryNodes)];
  if (example) sections.push(createElement('pre', [example]));
  return createElement('div', [createElement('div', sections, 'k-api-doc')]);
}

export function getCompletions({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const node = syntaxTree(state).resolveInner(pos, -1);
  const validFor = /^[\w$]*$/;
  if (node.name === 'VariableName') return { from: node.from, options: GLOBAL_COMPLETIONS, validFor };
  if (node.parent?.name !== 'MemberExpression' || !['.', '?.', 'PropertyName'].includes(node.name))
    return null;

  const from = node.name === 'PropertyName' ? node.from : pos;
  const receiver = node.parent.firstChild!;
  if (getNodeText(state, receiver) === 'StorageLevel') return { from, options: STORAGE_LEVELS, validFor };
  const members = reference[inferClassName(state, receiver) ?? (explicit ? 'RDD' : '')] ?? [];
  const options = members.map((member) => ({ label: member.name, info: () => renderMemberDoc(member) }));
  return { from, options, validFor };
}

export function getHoverTooltip({ state }: EditorView, pos: number, side: -1 | 1): Tooltip | null {
  const node = syntaxTree(state).resolveInner(pos, side);
  const member = findApiMember(state, node);
  return member ? { pos: node.from, end: node.to, create: () => ({ dom: renderMemberDoc(member) }) } : null;
}
