// What displays, surfaces, blenders and texture managers have in common.
import { EventEmitter } from 'node:events';
import { call, receive } from './channel.js';
import * as check from './check.js';
import { callApplication, relumeError } from './errors.js';
import { INTERNAL } from './internal.js';
import { native, type Handle, type Opened } from './native.js';

/** Node's own helpers, such as `events.once`, listen for these on any emitter. */
const NODE_EVENTS: readonly unknown[] = ['error', 'newListener', 'removeListener'];

let lastSlot = 0;

export interface Identity {
  key: typeof INTERNAL;
  handle: Handle;
}

export function identify({ handle }: Opened<unknown>): Identity {
  return { key: INTERNAL, handle };
}

type Listener = (...values: unknown[]) => void;

/**
 * A handle to something that only the render thread touches. It is made by an async call on its parent, and stays on
 * that JavaScript thread. The application ends it, by its close(), a parent's, or RenderHost.Dispose(); the garbage
 * collector never does. Closing a parent closes its children first; each emits 'closed' once. Closing twice is
 * harmless, and any other call on a closed object fails with ERR_CLOSED.
 */
export abstract class AsyncObject<Signals extends Record<keyof Signals, unknown[]>>
  extends EventEmitter<Signals>
  implements AsyncDisposable
{
  #handle: Handle | undefined;
  readonly #kind: string;
  readonly #signals: readonly string[];
  readonly #slots = new Map<number, () => void>();

  /** Only Relume makes one. */
  protected constructor(...internal: never);
  /** @internal */
  protected constructor(identity: Identity | undefined, kind: string, signals: readonly (keyof Signals & string)[]);
  protected constructor(identity: Identity | undefined, kind: string, signals: readonly (keyof Signals & string)[]) {
    super();
    if (identity?.key !== INTERNAL) {
      throw relumeError('ERR_INVALID_ARGUMENT', `a ${kind} is made by a call on its parent, not by new`);
    }
    this.#handle = identity.handle;
    this.#kind = kind;
    this.#signals = signals;
    receive(identity.handle, (name, value) => {
      if (name === 'closed') this.#handle = undefined;
      const noted = this.note(name, value);
      // Not `emit`, where a slot that throws would keep the signal from those after it.
      for (const listener of (this as EventEmitter).rawListeners(name) as Listener[]) {
        callApplication(() => listener.apply(this, noted));
      }
    });
  }

  static {
    // `once` and `prependOnceListener` go through these.
    for (const method of ['on', 'addListener', 'prependListener'] as const) {
      Object.defineProperty(this.prototype, method, {
        writable: true,
        configurable: true,
        value(this: AsyncObject<object>, name: string | symbol, listener: Listener) {
          if (typeof name !== 'symbol' && !NODE_EVENTS.includes(name)) {
            check.choice(name, `a ${this.#kind}'s signal`, this.#signals);
          }
          if (typeof listener !== 'function') throw check.invalid('a slot', 'a function', listener);
          return EventEmitter.prototype[method].call(this as EventEmitter, name, listener);
        },
      });
    }
  }

  /** @internal */
  get handle(): Handle {
    if (this.#handle === undefined) throw relumeError('ERR_CLOSED', `the ${this.#kind} is closed`);
    return this.#handle;
  }

  /** @internal Takes note of a signal before the slots do, and gives their arguments. */
  protected note(_name: string, value: unknown): unknown[] {
    return value === undefined ? [] : [value];
  }

  /** `on`, returning a slot id. Both throw on an unknown signal name. */
  connect<Name extends keyof Signals>(signal: Name, slot: (...args: Signals[Name]) => void): number {
    if (typeof slot !== 'function') throw check.invalid('a slot', 'a function', slot);
    if (this.#handle === undefined) throw relumeError('ERR_CLOSED', `the ${this.#kind} is closed`);
    // A listener of its own, so that disconnecting removes this connection even if the slot has others.
    const listener: Listener = (...values) => {
      slot.apply(this, values as Signals[Name]);
    };
    const emitter = (this as EventEmitter).on(signal as string, listener);
    this.#slots.set(++lastSlot, () => emitter.off(signal as string, listener));
    return lastSlot;
  }

  /** Takes an id from `connect`. One that is unknown, or already disconnected, is ignored. */
  disconnect(slot: number): void {
    this.#slots.get(slot)?.();
    this.#slots.delete(slot);
  }

  /** Takes effect after the calls already made. Only textures that are still loading are cut short. */
  close(): Promise<void> {
    const handle = this.#handle;
    if (handle === undefined) return Promise.resolve();
    return call((number) => native.close(number, handle));
  }

  /** `close`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
