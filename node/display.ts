// The render host, and the chain of objects that it opens: a display, its surfaces and their blenders.
import { AsyncObject, INTERNAL, type Identity } from './async-object.js';
import { call } from './channel.js';
import * as check from './check.js';
import type { Pixels } from './check.js';
import { native, type Opened } from './native.js';
import { recordingOf, type Scene } from './scene.js';
import { TextureManager } from './textures.js';

export type Backend = 'vulkan' | 'cpu';

export interface ConnectOptions {
  /**
   * 'auto' (default): a hardware Vulkan device if there is one, else the CPU.
   * 'vulkan': any Vulkan device, software ones included; ERR_NO_DEVICE if there is none at the start.
   * Both draw on the CPU for as long as a lost GPU stays away.
   */
  backend?: Backend | 'auto';
  /** The most threads that rasterise on the CPU. Default: one a core. */
  threads?: number;
}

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
  /** The compositor went away. Updates are dropped from then on. */
  disconnected: [];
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

/** In the order of RelumeBackend. */
const BACKENDS = ['auto', 'vulkan', 'cpu'];

function identify({ handle }: Opened<unknown>): Identity {
  return { key: INTERNAL, handle };
}

/** Draws scenes on its Surface. Closing it clears the Surface. */
export class Blender extends AsyncObject<{ closed: [] }> {
  readonly textures: TextureManager;

  /** @internal */
  constructor(identity: Identity, textures: Identity) {
    super(identity, 'blender', ['closed']);
    this.textures = new TextureManager(textures);
  }

  /**
   * Replaces what is shown, starting from transparent. Resolves when the frame has been drawn, or with `dropped` when a
   * newer scene overtook it or the window is hidden. A loss never rejects it. A scene with a bad descriptor rejects,
   * and the previous one stays. The shown scene follows its textures: `update` repaints it, `delete` leaves it as it is.
   */
  update(scene: Scene): Promise<{ dropped: boolean }> {
    return call((number) => {
      const { numbers, arrays } = recordingOf(scene);
      native.updateBlender(number, this.handle, numbers, arrays);
    });
  }

  /** The shown scene, as the current back end draws it. */
  readPixels(): Promise<Pixels> {
    return call((number) => native.readBlender(number, this.handle));
  }
}

/** A window, which appears with its first scene. Its size, and all scene coordinates, are in points. */
export class Surface extends AsyncObject<SurfaceSignals> {
  #size: Size;

  /** @internal */
  constructor(identity: Identity, size: Size) {
    super(identity, 'surface', ['frame', 'resize', 'close-requested', 'closed']);
    this.#size = size;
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
  protected override note(name: string, value: unknown): void {
    if (name === 'resize') this.#size = { ...(value as Size) };
  }

  /** One at a time for each Surface. It gets a texture manager of its own. */
  createBlender(options: Record<string, never> = {}): Promise<Blender> {
    return call(
      (number) => {
        check.without(check.object(options, 'the options'), ['textures']);
        native.createBlender(number, this.handle);
      },
      (opened: Opened<Opened<unknown>>) => new Blender(identify(opened), identify(opened.state)),
    );
  }

  requestNextFrame(): void {
    native.requestNextFrame(this.handle);
  }
}

/** A compositor connection and one rendering context, shared by all its surfaces. */
export class Display extends AsyncObject<DisplaySignals> {
  #context: Context;

  /** @internal */
  constructor(identity: Identity, context: Context) {
    super(identity, 'display', ['context-lost', 'context-created', 'disconnected', 'closed']);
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
  protected override note(name: string, value: unknown): void {
    if (name === 'context-created') this.#context = { ...(value as Context) };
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
      (opened: Opened<Size>) => new Surface(identify(opened), opened.state),
    );
  }

  /** Drops the context as a real loss would, on either back end. Resolves once that back end draws again. */
  loseContext(): Promise<void> {
    return call((number) => native.loseContext(number, this.handle));
  }
}

/** One render thread for each JavaScript thread that uses it. The first Connect starts it. */
export class RenderHost {
  private constructor() {
    // It has only static members.
  }

  /** `name`: a Wayland socket, or 'headless' for surfaces in memory. Default: WAYLAND_DISPLAY. */
  static Connect(name: string = process.env['WAYLAND_DISPLAY'] ?? '', options: ConnectOptions = {}): Promise<Display> {
    return call(
      (number) => {
        const { backend = 'auto', threads } = check.object(options, 'the options');
        check.without(options, ['memoryBudget', 'wait']);
        native.connect(
          number,
          check.text(name, "the display's name"),
          check.choice(backend, 'backend', BACKENDS),
          threads === undefined ? 0 : check.positive(check.integer(threads, 'threads'), 'threads'),
        );
      },
      (opened: Opened<Context>) => new Display(identify(opened), opened.state),
    );
  }

  /** Closes everything and stops the render thread. Pending calls reject with ERR_CLOSED. Connect works again after it. */
  static Dispose(): void {
    native.dispose();
  }
}
