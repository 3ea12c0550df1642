import { BoundedCache } from '../../data/bounded-cache.ts';
import { findReachableNodes } from '../../closure/graph-traversal.ts';
import { getFunctionText } from '../../closure/inspect.ts';
import {
  FIRST_VARIABLE_SLOT,
  type NodeDescriptor,
  type ObjectGraph,
  type SerializedFunction,
} from '../../closure/serialized-function.ts';
import { parseExpression } from '../../closure/syntax.ts';
import { wrapGlobalFunction } from '../../plan/expression.ts';
import {
  type FunctionPattern,
  type FunctionSummary,
  type InlinableSummary,
  NO_EFFECTS,
} from '../../plan/function-summary.ts';
import { isReadOnlyBuiltin, mayMutateArguments } from './effects.ts';
import { type LoweredFunction, lowerFunction } from './lower-function.ts';
import { rewriteSplitCalls } from './rewrite-split.ts';

/** What the syntax of one function shows, whatever the values of its captured variables. */
interface SourceSummary {
  mayMutateArguments: boolean;
  lowered: LoweredFunction | undefined;
  expressionJson: string | undefined;
  rewrittenSource: string | undefined;
}

const INLINABLE_BUILTIN = /^(Number|Boolean|parseFloat|parseInt|Number\.parse\w+)$/;
/** The maximum nesting of inlined helper calls. A recursive function exceeds it. */
const MAX_HELPER_DEPTH = 2;
/** They consume an iterator. */
const CONSUMING_METHODS = new Set(['toArray', 'reduce', 'some', 'every', 'find', 'forEach']);
const summariesBySource = new BoundedCache<SourceSummary>();

/** The optimizer's one analysis. `source` is a function or class expression. */
export function analyzeSource(source: string): SourceSummary {
  return summariesBySource.getOrCreate(source, () => {
    const ast = parseExpression(`(${source})`);
    const lowered = lowerFunction(ast);
    return {
      mayMutateArguments: mayMutateArguments(ast),
      lowered,
      expressionJson: JSON.stringify(lowered?.expression),
      rewrittenSource: rewriteSplitCalls(ast, `(${source})`),
    };
  });
}

/** The pattern of a function that has not been serialized. */
export function findPattern(fn: Function): FunctionPattern | undefined {
  try {
    const { parameters, body } = analyzeSource(getFunctionText(fn)).lowered!.expression;
    return body.kind === 'variable' && body.name === parameters[0] ? { kind: 'identity' } : undefined;
  } catch {
    // The text of a built-in or a method is not an expression, and other functions may not be lowered.
    return undefined;
  }
}

const getDescriptor = (graph: ObjectGraph, node: number): NodeDescriptor =>
  graph.descriptors[graph.nodes[node]];

function findDescriptors(graph: ObjectGraph, roots: number[]): Set<NodeDescriptor> {
  const descriptors = new Set<NodeDescriptor>();
  for (const node of findReachableNodes(graph, roots, new Uint8Array(graph.nodes.length)))
    descriptors.add(getDescriptor(graph, node));
  return descriptors;
}

/** Combines the analyses of a serialized function and of all the functions and values that it reaches. */
export function summarizeFunction({ payload: graph, root }: SerializedFunction): FunctionSummary {
  const effects = { ...NO_EFFECTS };
  let rewrittenSources: FunctionSummary['rewrittenSources'];
  for (const descriptor of findDescriptors(graph, [root])) {
    if (descriptor.kind === 'function') {
      const { mayMutateArguments, rewrittenSource } = analyzeSource(descriptor.source);
      if (rewrittenSource) (rewrittenSources ??= new Map()).set(descriptor.source, rewrittenSource);
      const assignsVariables = descriptor.assignedVariables.length > 0;
      // Another function may assign an object to a shared variable, whatever its present value.
      effects.mayShareOutput ||=
        assignsVariables || descriptor.sharedVariables.length > 0 || descriptor.hasAddedProperties;
      effects.mayMutateInput ||= assignsVariables || mayMutateArguments;
    } else if (descriptor.kind === 'builtin') {
      effects.mayMutateInput ||= !isReadOnlyBuiltin(descriptor.path);
    } else {
      effects.mayShareOutput = true;
      effects.mayMutateInput ||= descriptor.kind === 'closure';
    }
  }

  const inlinable = effects.mayMutateInput ? undefined : summarizeInlinable(graph, root, 0);
  return { effects, inlinable, rewrittenSources };
}

/** A loop may abandon inlined code and call the function instead, so a call must have no side effects. */
function summarizeInlinable(graph: ObjectGraph, node: number, depth: number): InlinableSummary | undefined {
  const descriptor = getDescriptor(graph, node);
  if (descriptor.kind === 'builtin' && INLINABLE_BUILTIN.test(descriptor.path) && depth === 0)
    return { node, expressionJson: JSON.stringify(wrapGlobalFunction(descriptor.path)), helpers: [] };
  if (descriptor.kind !== 'function' || descriptor.sharedVariables.length > 0 || depth > MAX_HELPER_DEPTH)
    return undefined;
  const { lowered, expressionJson } = analyzeSource(descriptor.source);
  if (!lowered || !expressionJson || descriptor.hasAddedProperties) return undefined;
  const { freeNames, globalNames, methodNames } = lowered;
  const variables = new Set(descriptor.variables);
  if (
    !freeNames.isSubsetOf(variables) ||
    !globalNames.isDisjointFrom(variables) ||
    !methodNames.isDisjointFrom(CONSUMING_METHODS)
  )
    return undefined;

  const helpers: InlinableSummary['helpers'] = [];
  const dataNodes: number[] = [];
  for (const slot of graph.links.slice(graph.linkStarts[node], graph.linkStarts[node + 1])) {
    const [name, target] = [
      descriptor.variables[slot - graph.starts[node] - FIRST_VARIABLE_SLOT],
      graph.slots[slot] as number,
    ];
    const helper = name ? summarizeInlinable(graph, target, depth + 1) : undefined;
    if (helper) helpers.push([name, helper]);
    else dataNodes.push(target);
  }
  const executesRegExp = methodNames.has('test') || methodNames.has('exec');
  if (lowered.hasStatefulRegExp && executesRegExp) return undefined;
  // A regular expression may pass between a function and its helper.
  const mayAdvanceRegExp = executesRegExp || helpers.length > 0 || depth > 0;
  const hasState = (captured: NodeDescriptor): boolean =>
    captured.kind === 'function' ||
    (captured.kind === 'regExp' && mayAdvanceRegExp && /[gy]/.test(captured.flags));
  return findDescriptors(graph, dataNodes).values().some(hasState)
    ? undefined
    : { node, expressionJson, helpers };
}
