// This thread's line to its render thread: results go to promises, and signals to open objects.
import { describeCaller } from './caller.js';
import type { RelumeError } from './errors.js';
import { native, type CallNumber, type Handle } from './native.js';

/** It must not throw. */
export type Receiver = (name: string, value: unknown) => void;

type Resolve = (value: unknown) => void;

/** addon/addon.h has the same codes. */
const enum Gives {
  Nothing,
  Texture,
  Dropped,
  Info,
}
const NUMBERS_PER_RESULT = 7;

/** Calls that are each made when the last is answered keep the event loop waiting for no longer than this. */
const LONGEST_RUN_MS = 1;

/** By their numbers, which are used again. */
const pending: (Resolve | undefined)[] = [];
const freeNumbers: CallNumber[] = [];
const wraps = new Map<CallNumber, (value: never) => unknown>();
/** It also keeps each open object from the garbage collector. */
const receivers = new Map<Handle, Receiver>();
let callCount = 0;
let newestNumber = 0;
let alive = false;

function holdEventLoop(): void {
  const needed = pending.length > freeNumbers.length || receivers.size > 0;
  if (needed !== alive) native.keepAlive((alive = needed));
}

/** An error from the render thread has no caller in its stack. Here the engine can name those that await it. */
function rethrow(error: RelumeError): never {
  Error.captureStackTrace(error);
  throw error;
}

function forget(number: CallNumber): void {
  pending[number] = undefined;
  freeNumbers.push(number);
  if (wraps.size) wraps.delete(number);
}

function settle(number: CallNumber, error: RelumeError | undefined, value?: unknown): void {
  const wrap = wraps.size ? wraps.get(number) : undefined;
  const resolve = pending[number];
  forget(number);
  // The step between lets the call's promise follow this one first, so that the engine finds those that await it.
  if (error) resolve?.(Promise.reject(error).then().catch(rethrow));
  else resolve?.(wrap ? wrap(value as never) : value);
}

const names = new Map<number, string>();

/** Its letters are the digits of the number. */
function decodeName(number: number): string {
  let name = names.get(number) ?? '';
  if (name) return name;
  for (let rest = number; rest > 0; rest = Math.floor(rest / 128)) name += String.fromCharCode(rest % 128);
  names.set(number, name);
  return name;
}

function plainValue(kind: Gives, n: Float64Array, at: number): unknown {
  if (kind === Gives.Info) {
    return {
      width: n[at] | 0,
      height: n[at + 1] | 0,
      scale: n[at + 2],
      format: decodeName(n[at + 3]),
      levels: n[at + 4] | 0,
    };
  }
  return kind === Gives.Texture ? n[at] : kind === Gives.Dropped ? { dropped: n[at] !== 0 } : undefined;
}

function settlePlain(count: number): void {
  for (let at = 0; at < count * NUMBERS_PER_RESULT; at += NUMBERS_PER_RESULT) {
    settle(plainResults[at], undefined, plainValue(plainResults[at + 1], plainResults, at + 2));
  }
  holdEventLoop();
}

function expect(resolve: Resolve): void {
  pending[newestNumber] = resolve;
}

/**
 * Makes a call; whatever `start` throws rejects it. `wrap` runs as the result arrives, so an object that it makes
 * misses none of its signals.
 */
export function call<Result, Value = Result>(
  start: (call: CallNumber) => void,
  wrap?: (value: Value) => Result,
): Promise<Result> {
  // No closure here, which would keep `start`, and so the call's arguments, until the result came.
  const number = (newestNumber = freeNumbers.pop() ?? pending.length);
  callCount++;
  // Closing a display runs callbacks, and a Dispose in one of those delivers the result before `start` returns.
  const result = new Promise(expect) as Promise<Result>;
  if (wrap) wraps.set(number, wrap);
  try {
    start(number);
  } catch (error) {
    forget(number);
    return Promise.reject(error as RelumeError);
  } finally {
    holdEventLoop();
  }
  return result;
}

const SETTLED = Promise.resolve();
/** Of the delivery under way: how many are still to come, and how many calls had been made when they were counted. */
const run = { left: 0, callCount: 0, endsAt: 0 };

/** A tick queued by a microtask comes after all microtasks, so the code that awaits a result runs before the next signal. */
function afterMicrotasks(): void {
  process.nextTick(deliverNext);
}

function deliverNext(): void {
  if (run.left <= 0 && run.callCount !== callCount && performance.now() < run.endsAt) {
    run.callCount = callCount;
    run.left = native.countReady(true);
  }
  if (run.left <= 0) return;
  const count = native.dispatch();
  run.left = count ? run.left - count : 0;
  void SETTLED.then(afterMicrotasks);
}

/** Delivers all that is ready, however much, so that no backlog builds up; and quick answers to the calls that this leads to. */
function deliver(): void {
  run.left = native.countReady(false);
  run.callCount = callCount;
  run.endsAt = performance.now() + LONGEST_RUN_MS;
  deliverNext();
}

export function receive(handle: Handle, receiver: Receiver): void {
  receivers.set(handle, receiver);
}

const plainResults = new Float64Array(
  native.listen(
    (number, error, value) => {
      settle(number, error, value);
      holdEventLoop();
    },
    (handle, name, value) => {
      const receiver = receivers.get(handle);
      if (name === 'closed') receivers.delete(handle);
      holdEventLoop();
      receiver?.(name, value);
    },
    deliver,
    describeCaller,
    settlePlain,
  ),
);

// process.exit skips the addon's clean-up, and a driver must not be torn down under a thread that is drawing.
process.on('exit', () => {
  native.dispose();
});
