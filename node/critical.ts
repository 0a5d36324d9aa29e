// Captured frames.
import * as check from './check.js';
import { callApplication, relumeError } from './errors.js';
import { INTERNAL } from './internal.js';
import { native, type Held, type HeldPicture } from './native.js';
import { CkPicture } from './picture.js';

/**
 * A captured frame that the caller alone owns, on the thread of its host. It shows that frame whatever happens later to
 * its textures, its Blender or the device. It is emptied by discardOwnership(), CollectCriticalSharedResources(),
 * Dispose() or its Display's close(), each before that call returns. From then on its three methods throw ERR_COLLECTED
 * at once. Without a collection callback, the garbage collector frees it too.
 */
export class CriticalPicture implements Disposable {
  /** In points. */
  readonly width: number;
  readonly height: number;
  /** The surface's pixels per point. The CkPicture's `toPixels` gives the frame's own pixels at this scale. */
  readonly scale: number;
  readonly #held: Held;

  /** Only Relume makes one. */
  constructor(...internal: never);
  /** @internal */
  constructor(key: typeof INTERNAL, made: HeldPicture);
  constructor(key: typeof INTERNAL, made: HeldPicture) {
    if ((key as unknown) !== INTERNAL) {
      throw relumeError('ERR_INVALID_ARGUMENT', "a CriticalPicture comes from a Blender's capture, not from new");
    }
    this.width = made.width;
    this.height = made.height;
    this.scale = made.scale;
    this.#held = made.held;
  }

  /** False once it is empty. */
  get valid(): boolean {
    return native.isValid(this.#held);
  }

  /** A copy that refers to no device and needs no host. This object stays valid. */
  sanitize(): Promise<CkPicture> {
    return Promise.resolve(new CkPicture(INTERNAL, native.sanitize(this.#held)));
  }

  /**
   * Called once, before a forced collection and while the picture still works: a sanitize() begun in it resolves. One
   * that throws stops no other. A picture with a callback is kept until then, whatever the garbage collector does.
   * A second callback replaces the first.
   */
  setCollectionCallback(callback: () => void): void {
    if (typeof callback !== 'function') throw check.invalid('the callback', 'a function', callback);
    native.setCollectionCallback(this.#held, () => callApplication(() => callback.call(this)));
  }

  /** Frees it without calling the callback. */
  discardOwnership(): void {
    native.discard(this.#held);
  }

  /** Discards it if it is still valid. Never throws. */
  [Symbol.dispose](): void {
    if (this.valid) this.discardOwnership();
  }
}
