import { describeType } from '../data/kinds.ts';
import { ClosureError } from '../errors.ts';
import type { UnsupportedSyntax } from './inspect-source.ts';

/** Why a value cannot be serialized. `description` continues a sentence whose subject is that value. */
export class SerializationProblem {
  readonly code: ClosureError['code'];
  readonly description: string;

  constructor(description: string, code: ClosureError['code'] = 'CANNOT_TRAVEL') {
    this.description = description;
    this.code = code;
  }

  /** `path` leads from the user function to the value, and is empty if that is the function itself. */
  toError(operator: string, path: string, line?: number): ClosureError {
    const subject = `The function passed to ${operator}${path ? ` uses \`${path}\`, which` : ''}`;
    return Object.assign(new ClosureError(this.code, `${subject} ${this.description}`), line ? { line } : {});
  }
}

const COPY_TO_VARIABLE_ADVICE =
  'Copy what it needs into a variable first, as in `const factor = this.factor`, and use that.';

const UNSUPPORTED_SYNTAX_MESSAGES: Record<UnsupportedSyntax, string> = {
  this: `uses \`this\`, which stays in the driver. ${COPY_TO_VARIABLE_ADVICE}`,
  super: `uses \`super\`, which stays in the driver. ${COPY_TO_VARIABLE_ADVICE}`,
  arguments: 'uses the `arguments` of the function around it. Name that parameter and use the name.',
  import: 'uses `import()` or `import.meta`, which a task does not have. Put the value in a variable first.',
  staticState: 'is a class with a static block or a private static field. Use a public static field.',
  computedMember: 'is a class with a computed member name. Give the member a plain name.',
};

const quoteSource = (source: string): string => {
  const text = source.replace(/\s+/g, ' ');
  return `\n  ${text.length > 120 ? `${text.slice(0, 120)}…` : text}`;
};

export const hasUnsupportedSyntax = (syntax: UnsupportedSyntax, source: string): SerializationProblem =>
  new SerializationProblem(UNSUPPORTED_SYNTAX_MESSAGES[syntax] + quoteSource(source));

export const needsReceiver = (source: string): SerializationProblem =>
  new SerializationProblem(
    `uses \`this\`, but is called without one. Pass \`(x) => object.method(x)\` instead.${quoteSource(source)}`,
  );

export const isUncallableClass = (fn: Function): SerializationProblem =>
  new SerializationProblem(
    `is the class ${fn.name}, which cannot be called. Pass \`(x) => new ${fn.name}(x)\` instead.`,
  );

export const isAsync = (fn: Function): SerializationProblem =>
  new SerializationProblem(
    `is async${fn.name ? ` (${fn.name})` : ''}, but tasks call functions synchronously. ` +
      'Remove `async`, and await what it needs in the driver before the action.',
    'ASYNC_FUNCTION',
  );

export const hasNoSource = ({ name }: Function): SerializationProblem =>
  new SerializationProblem(
    name.startsWith('bound ')
      ? `is a bound function (${name}), whose source is hidden. Use an arrow function in place of \`bind\`.`
      : `is a native function${name && ` (${name})`} that tasks do not have. Call it in the driver and use its result.`,
  );

export const isNotStrict = (error: unknown, source: string): SerializationProblem =>
  new SerializationProblem(
    `is not valid in strict mode, in which tasks run: ${String(error)}.${quoteSource(source)}`,
  );

export const hasPrototype = ({ name }: Function): SerializationProblem =>
  new SerializationProblem(
    `is a constructor (${name}) with methods on its prototype. Write it with \`class\`.`,
  );

export const hasReplacedPrototype = (): SerializationProblem =>
  new SerializationProblem(
    'had its prototype chain or `constructor` changed after its definition. Use `class` and `extends`.',
  );

export const isProxy = (): SerializationProblem =>
  new SerializationProblem(
    'is a Proxy, whose traps cannot be copied to a worker. Create it inside the function, or use its target.',
  );

export const isUnstableBuffer = (): SerializationProblem =>
  new SerializationProblem(
    'is a resizable or detached ArrayBuffer. Copy its bytes into one of fixed length.',
  );

export const isLargeArrayWithProperty = (key: string): SerializationProblem =>
  new SerializationProblem(
    `is a large array with the property \`${key}\`. Keep \`${key}\` in a variable of its own.`,
  );

export const containsItself = (): SerializationProblem =>
  new SerializationProblem(
    'is a closure() among its own variables. For recursion, name a function inside the factory.',
  );

export const hasUninitializedVariable = (error: unknown, names: readonly string[]): SerializationProblem =>
  new SerializationProblem(
    `uses a variable that has no value yet (${String(error)}). Its captured variables are: ${names.join(', ')}. ` +
      'Variables are read when the action is called, so declare it before the action.',
    'VARIABLE_NOT_CAPTURED',
  );

export function hasUncapturedVariable(
  name: string,
  source: string,
  wasTransformed: boolean,
): SerializationProblem {
  const advice = wasTransformed
    ? 'is neither declared nor a global that tasks have. Check its spelling, or read it in the driver into a ' +
      'variable and use that.'
    : `was not captured and is undefined in tasks. Pass it with closure({ ${name} }, ({ ${name} }) => yourFunction), or add the ` +
      "plugin from 'kindling-rdd/vite'. If this function comes from an npm package, call it in the driver or " +
      'copy it into your own code.';
  return new SerializationProblem(
    `uses the variable \`${name}\`, which ${advice}${quoteSource(source)}`,
    'VARIABLE_NOT_CAPTURED',
  );
}

export function isNotData(value: object | symbol): SerializationProblem {
  const typeDescription = describeType(value);
  if (typeof value === 'symbol')
    return new SerializationProblem('is a unique symbol. Use a string or Symbol.for().');
  if (value instanceof Promise)
    return new SerializationProblem('is a Promise. Await it first, and use its result.');
  if ('nodeType' in value) {
    return new SerializationProblem(
      `is a DOM node (${typeDescription}). Read what you need from it into a variable, and use that.`,
    );
  }
  return new SerializationProblem(
    `is ${typeDescription}, whose hidden state cannot be copied to a worker. ` +
      'Create it inside the function, or copy the data that you need into a plain object.',
  );
}
