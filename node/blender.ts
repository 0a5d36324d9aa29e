// What draws scenes on a surface.
import { AsyncObject, type Identity } from './async-object.js';
import { call } from './channel.js';
import type { ReadPixels } from './check.js';
import { CriticalPicture } from './critical.js';
import { INTERNAL } from './internal.js';
import { native, type HeldPicture } from './native.js';
import { recordingOf, type Scene } from './scene.js';
import type { TextureManager } from './textures.js';

export interface BlenderSignals {
  /** The same object that `capture` resolves with. */
  'picture-captured': [CriticalPicture];
  closed: [];
}

/**
 * Draws scenes on its Surface. It is an AsyncObject from createBlender, and ends with its close() or its Surface's.
 * Closing it clears the Surface.
 */
export class Blender extends AsyncObject<BlenderSignals> {
  /** The manager whose descriptors its scenes may name. Unless that is a shared one, it closes with the Blender. */
  readonly textures: TextureManager;
  /** Between a capture's result and its signal, which comes straight after. */
  #captured: CriticalPicture | undefined;

  /** @internal */
  constructor(identity: Identity, textures: TextureManager) {
    super(identity, 'blender', ['picture-captured', 'closed']);
    this.textures = textures;
  }

  /** @internal */
  protected override note(): unknown[] {
    const captured = this.#captured;
    this.#captured = undefined;
    return captured ? [captured] : [];
  }

  /**
   * Replaces what is shown, starting from transparent. Resolves when the frame has been drawn, or with `dropped` when a
   * newer scene overtook it or the window is hidden. A loss never rejects it. A scene with a bad descriptor rejects,
   * and the previous one stays. The shown scene follows its textures: `update` repaints it, `delete` leaves it as it is.
   */
  update(scene: Scene): Promise<{ dropped: boolean }> {
    return call((number) => {
      const { numbers, attachments } = recordingOf(scene);
      native.updateBlender(number, this.handle, numbers, attachments);
    });
  }

  /** The shown scene, as the current back end draws it. */
  readPixels(): Promise<ReadPixels> {
    return call((number) => native.readBlender(number, this.handle));
  }

  /** The shown scene at this place in the call order. No pixel is copied. */
  capture(): Promise<CriticalPicture> {
    return call(
      (number) => native.capture(number, this.handle),
      (made: HeldPicture) => (this.#captured = new CriticalPicture(INTERNAL, made)),
    );
  }
}
