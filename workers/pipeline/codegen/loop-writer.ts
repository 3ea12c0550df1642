import {
  type Compound,
  getLeaves,
  isPair,
  type Memoizer,
  NOT_INLINABLE,
  toSource,
  toVariable,
  type Value,
  type Variable,
} from './values.ts';

/** The result of a call of a loop. After any status but `Done`, the next call resumes. */
export const LoopStatus = { Done: 0, Paused: 1, ChunkDone: 2, Bailout: 3 } as const;
/** The generated function returns this plus the index of an exit. */
export const FIRST_EXIT = 4;

/** A line whose text is decided after later lines have been emitted. */
export interface Placeholder {
  text: string;
}

interface Level {
  condition: string;
  body: (string | Placeholder)[];
  /** Runs when the condition has failed, and may refill the level. */
  refill?: string;
}

const joinLines = (lines: (string | Placeholder)[]): string =>
  lines.map((line) => (typeof line === 'string' ? line : line.text)).join('\n');

/**
 * Builds the source of one loop. A step that turns one record into many opens a new level. The levels are emitted
 * deepest first, and each keeps its position in state variables, so the loop can pause after any record
 * (`break loop`) and resume later.
 *
 * Compiling the loop is much of a first run, and a JIT compiles it again whenever it reaches code that has not run
 * before, or a new closure. So the loop is one function for all tasks, and rare code runs outside it, in exits.
 */
export class LoopWriter {
  /** Code that runs once per batch, and at the start and the end of each call. */
  readonly onStart: (string | Placeholder)[] = [];
  readonly onEnter: string[] = [];
  readonly onExit: string[] = [];
  /** For each trace step so far, the code that adds its local count to its counter. */
  readonly countFlushes: string[] = [];
  readonly literals: unknown[] = [];
  /** The calls of each `Sequence` that no level runs yet. */
  readonly deferredCalls = new Set<unknown>();
  current: Value = toVariable('');
  /** Whether `current` may share objects with another record or with a function's captured variables. */
  isShared = false;
  /** An expression that is true when the whole batch has been read. */
  isBatchDone = '';
  /** An expression for `onExit`: how many records have reached this point in this call, if that is known. */
  recordCount: string | undefined;
  /** The index of the step that is being emitted, or -1 for the sink. */
  stepIndex = -1;
  readonly #state: { initial: string; isMutable: boolean; isIndex?: boolean }[] = [];
  readonly #constants: string[] = [];
  readonly #levels: Level[] = [];
  readonly #exits: string[] = [];
  #variableCount = 0;
  #exitVariableCount = 0;

  emit(line: string | Placeholder): void {
    this.#levels.at(-1)!.body.push(line);
  }

  emitPlaceholder(): Placeholder {
    const placeholder = { text: '' };
    this.emit(placeholder);
    return placeholder;
  }

  /** A variable that is valid for one iteration of the current level. */
  declareVariable(): string {
    return `x${this.#variableCount++}`;
  }

  bind(expression: string): string {
    const name = this.declareVariable();
    this.emit(`${name} = ${expression};`);
    return name;
  }

  bindVariable(expression: string): Variable {
    return toVariable(this.bind(expression));
  }

  /** Returns a variable that holds `value`, allocating it if it is virtual. */
  materialize(value: Value, isRecord = false): string {
    return value.kind === 'variable' ? value.source : this.bind(toSource(value, isRecord));
  }

  /**
   * A variable that keeps its value between calls. Only the pipeline may declare one, because loops for different
   * sink specializations share the state. Unless `isMutable`, only `onStart` assigns it.
   */
  declareState(initial = '0', isMutable = true): string {
    return `s${this.#state.push({ initial, isMutable }) - 1}`;
  }

  /** A state variable for a 32-bit integer, which a JIT can keep in a register. */
  declareIndex(initial = '0'): string {
    return `s${this.#state.push({ initial, isMutable: true, isIndex: true }) - 1}`;
  }

  /** A variable for an expression of `batch`. */
  declareBatchValue(expression: string): string {
    const name = this.declareState('0', false);
    this.onStart.push(`${name} = ${expression};`);
    return name;
  }

  /** A variable for an expression of `steps` and `sink`, which is evaluated when a task creates the loop. */
  declareConstant(expression: string): string {
    return `c${this.#constants.push(expression) - 1}`;
  }

  /** A variable for an object that all tasks share. */
  declareLiteral(object: unknown): string {
    return `l${this.literals.push(object) - 1}`;
  }

  createMemoizer(): Memoizer {
    const [name, reset] = [this.declareVariable(), this.emitPlaceholder()];
    return (source) => {
      reset.text = `${name} = null;`;
      return `(${name} ??= ${source})`;
    };
  }

  createCompound(parts: Value[], fields?: string[]): Compound {
    return { kind: 'compound', parts, fields, memoize: this.createMemoizer() };
  }

  /** Makes `current` a pair, and returns its key and value. */
  bindPair(): [key: Value, value: Value] {
    if (!isPair(this.current)) {
      const parts = this.bindElements(this.current, 2, `throwNotPairError(${toSource(this.current)});`);
      this.current = this.createCompound(parts);
    }
    return (this.current as Compound).parts as [Value, Value];
  }

  /** Returns the elements of `array`. If it is not an array of `length` elements, runs `onMismatch`, which must be a jump. */
  bindElements(array: Value, length: number, onMismatch: string): Value[] {
    const indexes = Array.from({ length }, (_, index) => index);
    if (array.kind === 'compound' && !array.fields && array.parts.length === length) return array.parts;
    if (array.kind === 'tokens' && length > 0) {
      const [last, { end }] = [array.getSpan(length - 1), array.text];
      this.emit(`if (${last.start} > ${end} || ${last.end} < ${end}) ${onMismatch}`);
      return indexes.map((index) => array.getElement(index));
    }
    const name = this.materialize(array);
    this.emit(`if (!Array.isArray(${name}) || ${name}.length !== ${length}) ${onMismatch}`);
    return indexes.map((index) => this.bindVariable(`${name}[${index}]`));
  }

  /** Binds a deep copy. */
  bindSnapshot(value: Value): Value {
    if (value.kind === 'compound')
      return this.createCompound(
        value.parts.map((part) => this.bindSnapshot(part)),
        value.fields,
      );
    if (value.kind === 'tokens') return { ...value, memoize: this.createMemoizer() };
    if (value.kind !== 'variable' && value.kind !== 'encodedKey') return value;
    const { kind, source } = value;
    return {
      kind,
      source: this.bind(`typeof ${source} === 'object' ? snapshotValue(${source}) : ${source}`),
    };
  }

  /** Call it where deferred calls would be dropped, and with them any error that they throw. */
  assertNoDeferredCalls(): void {
    if (this.deferredCalls.size > 0) throw NOT_INLINABLE;
  }

  /** Call it before code that encodes another key. */
  decodeKeys(value: Value): void {
    for (const leaf of getLeaves(value)) if (leaf.kind === 'encodedKey') this.emit(`${toSource(leaf)};`);
  }

  /** Returns a statement that leaves the loop and then runs `code`. Unless that returns a `Bailout`, the loop is paused. */
  createExit(code: string): string {
    // A user's string may look like a variable. Saving one that exists is harmless.
    const names = [...new Set(code.match(/\bx(0|[1-9]\d*)\b/g))].filter(
      (name) => +name.slice(1) < this.#variableCount,
    );
    this.#exitVariableCount = Math.max(this.#exitVariableCount, names.length);
    const index = this.#exits.push(`{ let [${names.join()}] = exitValues; ${code} return; }`) - 1;
    const saves = names.map((name, i) => `e${i} = ${name};`).join(' ');
    return `{ ${saves} status = ${FIRST_EXIT + index}; break loop; }`;
  }

  /** An exit that passes `current` to the function of the current step. */
  createBailout(): string {
    this.recordCount &&= `${this.recordCount} - +(status === ${FIRST_EXIT + this.#exits.length})`;
    return this.createExit(`return { stepIndex: ${this.stepIndex}, record: ${toSource(this.current)} };`);
  }

  openLevel(condition: string, refill?: string): void {
    if (this.#levels.length > 0) this.emit('continue loop;');
    this.#levels.push({ condition, body: [], refill });
  }

  get levelCount(): number {
    return this.#levels.length;
  }

  /** The body of a function of `runtime` and `literals` that returns a `LoopCode`. */
  generateSource(runtimeNames: string[]): string {
    const repeat = (count: number, format: (index: number) => string): string =>
      Array.from({ length: count }, (_, index) => format(index)).join(' ');
    const state = this.#state;
    const loadState = repeat(
      state.length,
      (i) => `let s${i} = state[${i}]${state[i].isIndex ? ' | 0' : ''};`,
    );
    const saveState = (isStart: boolean): string =>
      repeat(state.length, (i) => (isStart || state[i].isMutable ? `state[${i}] = s${i};` : ''));
    const loadConstants = repeat(this.#constants.length, (i) => `const c${i} = constants[${i}];`);
    const levels = this.#levels.map(
      ({ condition, body, refill }) => `while (${condition}) {\n${joinLines(body)}\n}\n${refill ?? ''}`,
    );
    // A trailing `null` or object gives each array the same element type in V8, whatever it later holds.
    return `'use strict';
      const { ${runtimeNames.join()} } = runtime, [${repeat(this.literals.length, (i) => `l${i},`)}] = literals;
      return {
        createState: () => [${repeat(state.length, (i) => `${state[i].initial},`)} null],
        createConstants: (steps, sink) => [${[...this.#constants, 'steps'].join()}],
        createExitValues: () => [${repeat(this.#exitVariableCount, () => 'null,')} null],
        start(state, batch) { ${loadState} ${joinLines(this.onStart)} ${saveState(true)} },
        run: function fusedLoop(state, constants, sink, counts, exitValues, chunkLength) {
          ${loadState} ${loadConstants}
          ${repeat(this.#variableCount, (i) => `var x${i};`)} ${repeat(this.#exitVariableCount, (i) => `let e${i} = null;`)}
          ${this.onEnter.join('\n')}
          let step = -1, status = ${LoopStatus.Paused};
          try {
            loop: for (;;) {
              ${levels.reverse().join('\n')}
              status = ${this.isBatchDone} ? ${LoopStatus.Done} : ${LoopStatus.ChunkDone};
              break;
            }
          } catch (error) {
            throw addErrorContext(error, constants.at(-1)[step] ?? sink.errorContext);
          }
          ${saveState(false)} ${repeat(this.#exitVariableCount, (i) => `exitValues[${i}] = e${i};`)}
          ${this.onExit.join('\n')}
          return status;
        },
        runExit(index, state, constants, sink, exitValues) {
          ${loadState} ${loadConstants}
          switch (index) { ${repeat(this.#exits.length, (i) => `case ${i}: ${this.#exits[i]}`)} }
        },
      };`;
  }
}
