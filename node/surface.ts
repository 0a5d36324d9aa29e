// A window.
import { AsyncObject, identify, type Identity } from './async-object.js';
import { Blender } from './blender.js';
import { call } from './channel.js';
import * as check from './check.js';
import { completeSignal, INPUT_SIGNALS, type InputSignals } from './input.js';
import { native, type Opened } from './native.js';
import { TextureManager } from './textures.js';
import { checkSettings, type SurfaceState, type WindowSettings } from './window.js';

/** A surface's size in points, and its pixels per point. */
export interface Size {
  width: number;
  height: number;
  scale: number;
}

export interface SurfaceSignals extends InputSignals {
  /** Time to draw: it follows each `update`, `requestNextFrame` and resize, at most once for each screen refresh. */
  frame: [timeMs: number];
  resize: [Size];
  'state-changed': [SurfaceState];
  /** The user asked to close the window. Nothing is closed. */
  'close-requested': [];
  closed: [];
}

type Injectable = InputSignals & Pick<SurfaceSignals, 'resize' | 'close-requested'>;

/**
 * A window, which appears with its first scene. Its size, and all scene coordinates, are in points. It is an
 * AsyncObject from createSurface, and ends with its close() or its Display's.
 */
export class Surface extends AsyncObject<SurfaceSignals> {
  #size: Size;
  #state: SurfaceState;
  #focused = false;
  readonly #siblings: Set<Surface>;

  /** @internal */
  constructor(identity: Identity, first: { size: Size; state: SurfaceState }, siblings: Set<Surface>) {
    super(identity, 'surface', ['frame', 'resize', 'state-changed', 'close-requested', 'closed', ...INPUT_SIGNALS]);
    this.#size = first.size;
    this.#state = first.state;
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

  get maximized(): boolean {
    return this.#state.maximized;
  }

  get fullscreen(): boolean {
    return this.#state.fullscreen;
  }

  /** The name of a monitor that shows it. */
  get monitor(): string | undefined {
    return this.#state.monitor;
  }

  /** Whether it has the keyboard. */
  get focused(): boolean {
    return this.#focused;
  }

  /** @internal */
  protected override note(name: string, value: unknown): unknown[] {
    if (name === 'closed') this.#siblings.delete(this);
    if (name === 'resize') this.#size = { ...(value as Size) };
    if (name === 'state-changed') this.#state = { ...(value as SurfaceState) };
    if (name === 'focus' || name === 'blur') this.#focused = name === 'focus';
    return super.note(name, value);
  }

  /** One at a time for each Surface. `textures` is from createTextureManager; without it the Blender gets its own. */
  createBlender(options: { textures?: TextureManager } = {}): Promise<Blender> {
    let textures: TextureManager | undefined;
    return call(
      (number) => {
        ({ textures } = check.options(options, ['textures']));
        if (textures !== undefined && !(textures instanceof TextureManager)) {
          throw check.invalid('textures', "the awaited result of a Display's createTextureManager()", textures);
        }
        native.createBlender(number, this.handle, textures?.handle);
      },
      (opened: Opened<Opened<unknown>>) =>
        new Blender(identify(opened), textures ?? new TextureManager(identify(opened.state))),
    );
  }

  /** Changes what is given. It resolves once the compositor has been asked; 'resize' and 'state-changed' answer. */
  configure(settings: WindowSettings): Promise<void> {
    return call((number) => native.configure(number, this.handle, checkSettings(settings, false)));
  }

  /** Only the user can bring it back, and Wayland tells of neither. */
  minimize(): Promise<void> {
    return call((number) => native.minimize(number, this.handle));
  }

  /**
   * For tests, on the headless display: acts as if a user had caused the signal. Missing fields get plain values, and an
   * up that had no down is dropped. It resolves after the signal.
   */
  inject<Name extends keyof Injectable>(signal: Name, value?: Partial<Injectable[Name][0]>): Promise<void> {
    return call((number) =>
      native.inject(number, this.handle, signal, completeSignal(signal, value, { ...this.#size })),
    );
  }

  /** Asks for one 'frame' signal, which is how an animation starts. */
  requestNextFrame(): void {
    native.requestNextFrame(this.handle);
  }
}
