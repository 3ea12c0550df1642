/** Decides conservatively whether a function may mutate an object: only what is known to be read-only is not. */
import type { AnyNode, CallExpression, MemberExpression, NewExpression } from 'acorn';
import { ancestor } from 'acorn-walk';
import { getMemberPath, getStringValue } from '../../closure/syntax.ts';

const toNameSet = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

/** Standard methods that mutate nothing, but call their first argument. */
const CALLBACK_METHODS =
  toNameSet(`map flatMap filter forEach reduce reduceRight some every find findIndex findLast
  findLastIndex toSorted`);

/** Standard methods and static functions that mutate neither their receiver nor their arguments. */
const READ_ONLY_METHODS =
  toNameSet(`at concat entries flat includes indexOf join keys lastIndexOf slice subarray values
  with toReversed toSpliced toArray take drop get has union intersection difference symmetricDifference isSubsetOf
  isSupersetOf isDisjointFrom charAt charCodeAt codePointAt endsWith startsWith localeCompare match matchAll normalize
  padEnd padStart repeat replace replaceAll search split substr substring trim trimEnd trimStart toLowerCase toUpperCase
  toLocaleLowerCase toLocaleUpperCase isWellFormed toWellFormed test exec toString toLocaleString toFixed toPrecision
  toExponential valueOf toJSON hasOwnProperty hasOwn is isArray from of fromEntries groupBy parse stringify format
  encode decode toISOString toUTCString toDateString toTimeString toLocaleDateString toLocaleTimeString getTime
  getTimezoneOffset getFullYear getMonth getDate getDay getHours getMinutes getSeconds getMilliseconds getUTCFullYear
  getUTCMonth getUTCDate getUTCDay getUTCHours getUTCMinutes getUTCSeconds getUTCMilliseconds`);

/** Globals whose static functions are all read-only. */
const READ_ONLY_NAMESPACES = toNameSet('Math Number BigInt String Date JSON Intl console performance');

/** Globals that give access to functions that mutate their arguments. */
const REFLECTIVE_GLOBALS = toNameSet('Object Reflect Atomics Function eval globalThis self');

/** `path` is the path of a captured built-in, such as `Math.max` or `Array.prototype.push`. */
export function isReadOnlyBuiltin(path: string): boolean {
  const [global, ...members] = path.split('.');
  if (members.length === 0) return !REFLECTIVE_GLOBALS.has(global);
  return (members.length === 1 && READ_ONLY_NAMESPACES.has(global)) || READ_ONLY_METHODS.has(members.at(-1)!);
}

const getPropertyName = ({ computed, property }: MemberExpression): string | undefined =>
  !computed && property.type === 'Identifier' ? property.name : getStringValue(property);

const isFunctionLiteral = (node?: AnyNode | null): boolean => !!node && /Function|Class/.test(node.type);

/** The names that `fn` binds, in any of its scopes, to anything but a function literal. They may hold any value. */
function findOpaqueNames(fn: AnyNode): Set<string> {
  const names = new Set<string>();
  ancestor(fn, {
    Pattern(pattern, _state, ancestors) {
      const parent = ancestors.at(-2) as AnyNode;
      const definition = parent.type === 'VariableDeclarator' ? parent.init : parent;
      const namesFunction = 'id' in parent && parent.id === pattern && isFunctionLiteral(definition);
      if (pattern.type === 'Identifier' && !namesFunction) names.add(pattern.name);
    },
  });
  return names;
}

/**
 * Whether `fn` or a function inside it writes to a property, or calls anything that is not known to be read-only.
 * A call of a captured function does not count, since that function has an analysis of its own.
 */
export function mayMutateArguments(fn: AnyNode): boolean {
  const opaqueNames = findOpaqueNames(fn);
  const isReadOnlyMember = (member: MemberExpression): boolean => {
    const path = getMemberPath(member);
    const isInNamespace =
      path?.length === 2 && READ_ONLY_NAMESPACES.has(path[0]) && !opaqueNames.has(path[0]);
    return isInNamespace || READ_ONLY_METHODS.has(getPropertyName(member) ?? '');
  };
  const isKnownFunction = (node: AnyNode): boolean => {
    if (node.type === 'Identifier') return !opaqueNames.has(node.name);
    if (node.type === 'MemberExpression') return isReadOnlyMember(node);
    return node.type === 'Super' || isFunctionLiteral(node);
  };
  const isReadOnlyCall = ({ callee, arguments: [callback] }: CallExpression | NewExpression): boolean =>
    callee.type === 'MemberExpression' && CALLBACK_METHODS.has(getPropertyName(callee) ?? '')
      ? !callback || isKnownFunction(callback)
      : isKnownFunction(callee);
  const isMember = (node: AnyNode): boolean =>
    node.type === 'MemberExpression' || node.type === 'ChainExpression';

  let mayMutate = false;
  ancestor(fn, {
    // The target of an assignment, at any depth of a destructuring pattern.
    Pattern: (target) => void (mayMutate ||= isMember(target)),
    ForInStatement: ({ left }) => void (mayMutate ||= isMember(left)),
    ForOfStatement: ({ left }) => void (mayMutate ||= isMember(left)),
    UpdateExpression: ({ argument }) => void (mayMutate ||= isMember(argument)),
    UnaryExpression: ({ operator }) => void (mayMutate ||= operator === 'delete'),
    CallExpression: (call) => void (mayMutate ||= !isReadOnlyCall(call)),
    NewExpression: (call) => void (mayMutate ||= !isReadOnlyCall(call)),
    TaggedTemplateExpression: ({ tag }) => void (mayMutate ||= !isKnownFunction(tag)),
    Identifier({ name }, _state, ancestors) {
      const parent = ancestors.at(-2) as AnyNode;
      if (REFLECTIVE_GLOBALS.has(name))
        mayMutate ||= parent.type !== 'MemberExpression' || !isReadOnlyMember(parent);
    },
  });
  return mayMutate;
}
