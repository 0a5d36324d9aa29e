// The chain of objects that the host opens: a display, its surfaces and their blenders.
import { AsyncObject, identify, type Identity } from './async-object.js';
import { call } from './channel.js';
import * as check from './check.js';
import type { Pixels } from './check.js';
import { CriticalPicture } from './critical.js';
import { relumeError } from './errors.js';
import { INTERNAL } from './internal.js';
import { native, type HeldPicture, type Opened } from './native.js';
import { recordingOf, type Scene } from './scene.js';
import type { DisplayStats } from './stats.js';
import { TextureManager } from './textures.js';

export type Backend = 'vulkan' | 'cpu';

export interface Context {
  backend: Backend;
  device: string;
}

export interface Size {
  width: number;
  height: number;
  scale: number;
}

export interface DisplaySignals {
  'context-lost': [{ reason: string }];
  /** After each loss and each change of back end, once the picture is back. */
  'context-created': [Context];
  /** The compositor went away. Updates are dropped until it is back, and then the windows are made again. */
  disconnected: [];
  reconnected: [];
  closed: [];
}

export interface SurfaceSignals {
  /** Time to draw: it follows each `update`, `requestNextFrame` and resize, at most once for each screen refresh. */
  frame: [timeMs: number];
  resize: [Size];
  /** The user asked to close the window. Nothing is closed. */
  'close-requested': [];
  closed: [];
}

export interface BlenderSignals {
  /** The same object that `capture` resolves with. */
  'picture-captured': [CriticalPicture];
  closed: [];
}

/** Draws scenes on its Surface. Closing it clears the Surface. */
export class Blender extends AsyncObject<BlenderSignals> {
  readonly textures: TextureManager;
  /** Between a capture's result and its signal, which comes straight after. */
  #captured: CriticalPicture | undefined;

  /** @internal */
  constructor(identity: Identity, textures: TextureManager) {
    super(identity, 'blender', ['picture-captured', 'closed']);
    this.textures = textures;
  }

  /** @internal */
  protected override note(): unknown {
    const captured = this.#captured;
    this.#captured = undefined;
    return captured;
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
  readPixels(): Promise<Pixels> {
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

/** A window, which appears with its first scene. Its size, and all scene coordinates, are in points. */
export class Surface extends AsyncObject<SurfaceSignals> {
  #size: Size;
  readonly #siblings: Set<Surface>;

  /** @internal */
  constructor(identity: Identity, size: Size, siblings: Set<Surface>) {
    super(identity, 'surface', ['frame', 'resize', 'close-requested', 'closed']);
    this.#size = size;
    this.#siblings = siblings.add(this);
  }

  get width(): number {
    return this.#size.width;
  }

  get height(): number {
    return this.#size.height;
  }

  /** Pixels per point. */
  get scale(): number {
    return this.#size.scale;
  }

  /** @internal */
  protected override note(name: string, value: unknown): unknown {
    if (name === 'closed') this.#siblings.delete(this);
    if (name === 'resize') this.#size = { ...(value as Size) };
    return value;
  }

  /** One at a time for each Surface. `textures` is from createTextureManager; without it the Blender gets its own. */
  createBlender(options: { textures?: TextureManager } = {}): Promise<Blender> {
    let textures: TextureManager | undefined;
    return call(
      (number) => {
        ({ textures } = check.object(options, 'the options'));
        if (textures !== undefined && !(textures instanceof TextureManager)) {
          throw check.invalid('textures', "the awaited result of a Display's createTextureManager()", textures);
        }
        native.createBlender(number, this.handle, textures?.handle);
      },
      (opened: Opened<Opened<unknown>>) =>
        new Blender(identify(opened), textures ?? new TextureManager(identify(opened.state))),
    );
  }

  requestNextFrame(): void {
    native.requestNextFrame(this.handle);
  }
}

/** A compositor connection and one rendering context, shared by all its surfaces. */
export class Display extends AsyncObject<DisplaySignals> {
  #context: Context;
  readonly #surfaces = new Set<Surface>();

  /** @internal */
  constructor(identity: Identity, context: Context) {
    super(identity, 'display', ['context-lost', 'context-created', 'disconnected', 'reconnected', 'closed']);
    this.#context = context;
  }

  /** What draws now. */
  get backend(): Backend {
    return this.#context.backend;
  }

  /** The name of the GPU, or the instruction set and threads of the CPU. */
  get device(): string {
    return this.#context.device;
  }

  /** @internal */
  protected override note(name: string, value: unknown): unknown {
    if (name === 'context-created') this.#context = { ...(value as Context) };
    return value;
  }

  /** The compositor has the last word on the size. */
  createSurface(options: { width: number; height: number; title?: string }): Promise<Surface> {
    return call(
      (number) => {
        const { width, height, title } = check.object(options, 'the options');
        const size = [check.integer(width, 'the width'), check.integer(height, 'the height')] as const;
        native.createSurface(
          number,
          this.handle,
          ...size,
          title === undefined ? title : check.text(title, 'the title'),
        );
      },
      (opened: Opened<Size>) => new Surface(identify(opened), opened.state, this.#surfaces),
    );
  }

  /** A manager that several Blenders of this Display can share, with one copy of each texture on the device. */
  createTextureManager(): Promise<TextureManager> {
    return call(
      (number) => native.createTextures(number, this.handle),
      (opened: Opened<unknown>) => new TextureManager(identify(opened)),
    );
  }

  /** Synchronous, so that it answers a watchdog even when the render thread is stuck. */
  stats(): DisplayStats {
    const stats = native.displayStats(this.handle);
    if (!stats) throw relumeError('ERR_CLOSED', 'the display is closed');
    const surfaces = [...this.#surfaces].flatMap((surface) => {
      const own = native.surfaceStats(surface.handle);
      return own ? [{ surface, ...own }] : [];
    });
    return { ...stats, surfaces };
  }

  /** Drops the context as a real loss would, on either back end. Resolves once that back end draws again. */
  loseContext(): Promise<void> {
    return call((number) => native.loseContext(number, this.handle));
  }
}
