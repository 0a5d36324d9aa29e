// Pictures: values that need no host.
import { types } from 'node:util';
import * as check from './check.js';
import type { ReadPixels } from './check.js';
import { relumeError } from './errors.js';
import { INTERNAL } from './internal.js';
import { native, type Held, type HeldPicture } from './native.js';
import { inTurn } from './work.js';

/** @internal A native picture or scene, which its owner shares with the scenes that draw it. */
export class Share {
  #users = 1;

  constructor(readonly held: Held) {}

  join(): this {
    this.#users++;
    return this;
  }

  leave(): void {
    if (--this.#users === 0) native.release(this.held);
  }
}

/** @internal */
export let shareOf: (picture: unknown) => Share;

/**
 * Recorded drawing, with all the images that it needs, from a Canvas's toPicture, a CriticalPicture's sanitize, or
 * deserialize. It is immutable, needs no host, and may be drawn in any scene. The garbage collector frees it, or
 * `using` does at once. To give it to another thread, serialize it.
 */
export class CkPicture implements Disposable {
  /** In points. */
  readonly width: number;
  readonly height: number;
  #share: Share | undefined;

  /** Only Relume makes one. */
  constructor(...internal: never);
  /** @internal */
  constructor(key: typeof INTERNAL, made: HeldPicture);
  constructor(key: typeof INTERNAL, made: HeldPicture) {
    if ((key as unknown) !== INTERNAL) {
      throw relumeError(
        'ERR_INVALID_ARGUMENT',
        'a CkPicture comes from toPicture, sanitize or deserialize, not from new',
      );
    }
    this.width = made.width;
    this.height = made.height;
    this.#share = new Share(made.held);
  }

  static {
    shareOf = (picture) => {
      if (typeof picture !== 'object' || picture === null || !(#share in picture)) {
        throw check.invalid('the picture', 'a CkPicture', picture, check.pictureHint(picture));
      }
      if (!picture.#share) throw relumeError('ERR_CLOSED', 'the picture has been disposed of');
      return picture.#share;
    };
  }

  /** Damaged bytes get ERR_BAD_DATA, and those of a newer format version ERR_UNSUPPORTED. */
  static deserialize(bytes: Uint8Array): CkPicture {
    if (!types.isUint8Array(bytes)) throw check.invalid('the bytes', 'a Uint8Array', bytes);
    return new CkPicture(INTERNAL, native.deserialize(bytes));
  }

  /**
   * Bytes that any later Relume reads, on any machine. They lack what source rectangles leave out of an uncompressed
   * image, but hold every draw, also one that is covered or clipped.
   */
  serialize(): Uint8Array {
    return native.serialize(shareOf(this).held);
  }

  /** Rasterises on the CPU, off the caller's thread. `scale` is pixels per point, and the sides are rounded up. */
  async toPixels(options: { scale?: number } = {}): Promise<ReadPixels> {
    const { scale = 1 } = check.options(options, ['scale']);
    check.finite(scale, 'scale');
    const share = shareOf(this).join();
    try {
      return await inTurn(() => native.toPixels(share.held, scale));
    } finally {
      share.leave();
    }
  }

  /**
   * Frees its memory now, or when the calls and scenes that already use it are over. Any later use fails with
   * ERR_CLOSED.
   */
  [Symbol.dispose](): void {
    this.#share?.leave();
    this.#share = undefined;
  }
}
