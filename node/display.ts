// A connection to a compositor.
import { AsyncObject, identify, type Identity } from './async-object.js';
import { call } from './channel.js';
import * as check from './check.js';
import { relumeError } from './errors.js';
import { native, type Opened } from './native.js';
import type { DisplayStats } from './stats.js';
import { Surface, type Size } from './surface.js';
import { TextureManager } from './textures.js';
import { checkSettings, type Monitor, type SurfaceOptions, type SurfaceState } from './window.js';

export type Backend = 'vulkan' | 'cpu';

/** What draws, and on which device. */
export interface Context {
  backend: Backend;
  device: string;
}

export interface DisplaySignals {
  'context-lost': [{ reason: string }];
  /** After each loss and each change of back end, once the picture is back. */
  'context-created': [Context];
  /** The compositor went away. Updates are dropped until it is back, and then the windows are made again. */
  disconnected: [];
  reconnected: [];
  /** One came, went or changed. While the compositor is away there are none. */
  'monitors-changed': [readonly Monitor[]];
  closed: [];
}

/** @internal */
export interface DisplayState {
  context: Context;
  monitors: Monitor[];
}

function freeze(monitors: Monitor[]): readonly Monitor[] {
  for (const monitor of monitors) Object.freeze(monitor);
  return Object.freeze(monitors);
}

/**
 * A compositor connection and one rendering context, shared by all its surfaces. It is an AsyncObject from
 * RenderHost.Connect, and keeps Node running until it is closed. That also collects its critical pictures.
 */
export class Display extends AsyncObject<DisplaySignals> {
  #context: Context;
  #monitors: readonly Monitor[];
  readonly #surfaces = new Set<Surface>();

  /** @internal */
  constructor(identity: Identity, state: DisplayState) {
    super(identity, 'display', [
      'context-lost',
      'context-created',
      'disconnected',
      'reconnected',
      'monitors-changed',
      'closed',
    ]);
    this.#monitors = freeze(state.monitors);
    this.#context = state.context;
  }

  /** What draws now. */
  get backend(): Backend {
    return this.#context.backend;
  }

  /** The name of the GPU, or the instruction set and threads of the CPU. */
  get device(): string {
    return this.#context.device;
  }

  /** As of the last 'monitors-changed'. */
  get monitors(): readonly Monitor[] {
    return this.#monitors;
  }

  /** @internal */
  protected override note(name: string, value: unknown): unknown[] {
    if (name === 'context-created') this.#context = { ...(value as Context) };
    if (name === 'monitors-changed') this.#monitors = freeze(value as Monitor[]);
    return super.note(name, value);
  }

  /** The compositor has the last word on the size. */
  createSurface(options: SurfaceOptions): Promise<Surface> {
    return call(
      (number) => {
        const settings = checkSettings(options, true);
        native.createSurface(number, this.handle, {
          ...settings,
          undecorated: !check.boolean(options.decorated ?? true, 'decorated'),
        });
      },
      (opened: Opened<{ size: Size; state: SurfaceState }>) =>
        new Surface(identify(opened), opened.state, this.#surfaces),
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
