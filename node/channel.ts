// This thread's line to its render thread: results go to promises, and signals to open objects.
import { describeCaller } from './caller.js';
import type { RelumeError } from './errors.js';
import { native, type CallNumber, type Handle } from './native.js';

/** It must not throw. */
export type Receiver = (name: string, value: unknown) => void;

const pending = new Map<CallNumber, (error: RelumeError | undefined, value: unknown) => void>();
/** It also keeps each open object from the garbage collector. */
const receivers = new Map<Handle, Receiver>();
let lastCall = 0;
let alive = false;

function holdEventLoop(): void {
  const needed = pending.size + receivers.size > 0;
  if (needed !== alive) native.keepAlive((alive = needed));
}

/** An error from the render thread has no caller in its stack. Here the engine can name those that await it. */
function rethrow(error: RelumeError): never {
  Error.captureStackTrace(error);
  throw error;
}

function expect<Result, Value>(number: CallNumber, wrap?: (value: Value) => Result): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    pending.set(number, (error, value) => {
      if (error) reject(error);
      else resolve(wrap ? wrap(value as Value) : (value as Result));
    });
  }).catch(rethrow);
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
  const number = ++lastCall;
  // Closing a display runs callbacks, and a Dispose in one of those delivers the result before `start` returns.
  const result = expect(number, wrap);
  try {
    start(number);
  } catch (error) {
    pending.delete(number);
    return Promise.reject(error as RelumeError);
  } finally {
    holdEventLoop();
  }
  return result;
}

/**
 * Delivers what was ready at the first step, however much, so that no backlog builds up. A tick queued by a microtask
 * comes after all microtasks, so the code that awaits a result runs before the next signal.
 */
function deliver(most = Infinity): void {
  const left = Math.min(most, native.dispatchOne()) - 1;
  if (left > 0) queueMicrotask(() => process.nextTick(deliver, left));
}

export function receive(handle: Handle, receiver: Receiver): void {
  receivers.set(handle, receiver);
}

native.listen(
  (number, error, value) => {
    pending.get(number)?.(error, value);
    pending.delete(number);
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
);

// process.exit skips the addon's clean-up, and a driver must not be torn down under a thread that is drawing.
process.on('exit', () => {
  native.dispose();
});
