// Loads the addon, and describes it.
import { fileURLToPath } from 'node:url';
import type { Pixels } from './check.js';
import type { RelumeError } from './errors.js';

export type Handle = bigint;

/** Names a call, so that its result finds its promise. */
export type CallNumber = number;

/** The result of a call that opens an object. */
export interface Opened<State> {
  handle: Handle;
  state: State;
}

/** A path, a file's bytes or checked pixels. */
export type NativeSource = string | Uint8Array | Pixels;

/** As in RelumeTextureOptions. */
export interface NativeTextureOptions {
  scale: number;
  mipmaps: number;
  premultiplied: number;
  face: number;
}

export type SpriteArray = Float32Array | Uint32Array | undefined;

interface Native {
  readonly maxNesting: number;
  /** Called once. None of the functions may throw. A handle is dead after its 'closed'. */
  listen(
    onResult: (call: CallNumber, error: RelumeError | undefined, value: unknown) => void,
    onSignal: (handle: Handle, name: string, value: unknown) => void,
    onReady: () => void,
  ): void;
  /** Delivers the oldest result or signal, and gives how many were ready, counting that one. */
  dispatchOne(): number;
  /** Whether Node's event loop waits for results and signals. */
  keepAlive(keep: boolean): void;
  dispose(): void;
  parseColor(css: string): number;
  /** Nothing else may use `pixels` afterwards. */
  encodeImage(pixels: Pixels, format: number, quality: number): Promise<Buffer>;
  requestNextFrame(surface: Handle): void;

  // Each of these either throws or leads to one result.
  connect(call: CallNumber, name: string, backend: number, threads: number): void;
  close(call: CallNumber, object: Handle): void;
  loseContext(call: CallNumber, display: Handle): void;
  createSurface(call: CallNumber, display: Handle, width: number, height: number, title?: string): void;
  createBlender(call: CallNumber, surface: Handle): void;
  updateBlender(call: CallNumber, blender: Handle, numbers: Float64Array, arrays: readonly SpriteArray[]): void;
  readBlender(call: CallNumber, blender: Handle): void;
  fromSource(call: CallNumber, textures: Handle, source: NativeSource, options: NativeTextureOptions): void;
  fromAtfData(call: CallNumber, textures: Handle, file: Uint8Array, options: NativeTextureOptions): void;
  fromColor(
    call: CallNumber,
    textures: Handle,
    width: number,
    height: number,
    color: number,
    options: NativeTextureOptions,
  ): void;
  updateTexture(call: CallNumber, textures: Handle, id: number, source: NativeSource, x?: number, y?: number): void;
  describeTexture(call: CallNumber, textures: Handle, id: number): void;
  readTexture(call: CallNumber, textures: Handle, id: number): void;
  deleteTexture(call: CallNumber, textures: Handle, id: number): void;
}

// Unlike require, this gives a module reloader's second copy of the package an addon of its own.
const addon = { exports: {} as Native };
process.dlopen(addon, fileURLToPath(new URL('../build/relume.node', import.meta.url)));
export const native = addon.exports;
