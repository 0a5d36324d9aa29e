// Loads the addon, and describes it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Pixels, ReadPixels } from './check.js';
import type { RelumeError } from './errors.js';
import type { DisplayStats, SurfaceStats } from './stats.js';
import type { NativeSettings } from './window.js';

export type Handle = bigint;

/** Names a call, so that its result finds its promise. */
export type CallNumber = number;

/** The result of a call that opens an object. */
export interface Opened<State> {
  handle: Handle;
  state: State;
}

/** It owns a picture, a critical picture or a scene, until it is released or the garbage collector frees it. */
export interface Held {
  readonly brand: unique symbol;
}

export interface HeldPicture {
  held: Held;
  width: number;
  height: number;
  scale: number;
}

/** A path, a file's bytes, checked pixels or a picture. */
export type NativeSource = string | Uint8Array | Pixels | Held;

/** As in RelumeTextureOptions. */
export interface NativeTextureOptions {
  scale: number;
  mipmaps: number;
  backup: number;
  premultiplied: number;
  face: number;
  maxWidth: number;
  maxHeight: number;
  label: string | undefined;
}

/** What a scene's numbers refer to by index. */
export type Attachment = Float64Array | Float32Array | Uint32Array | string | Held | undefined;

interface Native {
  readonly maxNesting: number;
  /** Called once. None of the functions may throw. A handle is dead after its 'closed'. */
  listen(
    onResult: (call: CallNumber, error: RelumeError | undefined, value: unknown) => void,
    onSignal: (handle: Handle, name: string, value: unknown) => void,
    onReady: () => void,
    describeCaller: () => string,
    /** So many are in the buffer that this call gives. */
    onPlainResults: (count: number) => void,
  ): ArrayBuffer;
  /** Delivers the oldest result or signal, or a run of plain results, and gives how many. */
  dispatch(): number;
  countReady(lingers: boolean): number;
  /** Whether Node's event loop waits for results and signals. */
  keepAlive(keep: boolean): void;
  hasHost(): boolean;
  collect(): void;
  dispose(): void;
  parseColor(css: string): number;
  checkFilter(css: string): void;
  compileScene(numbers: Float64Array, attachments: readonly Attachment[]): Held;
  /** Nothing else may use `pixels` afterwards. */
  encodeImage(pixels: Pixels, format: number, quality: number): Promise<Buffer>;
  requestNextFrame(surface: Handle): void;
  /** Both give undefined once close has been called. */
  displayStats(display: Handle): Omit<DisplayStats, 'surfaces'> | undefined;
  surfaceStats(surface: Handle): Omit<SurfaceStats, 'surface'> | undefined;

  deserialize(bytes: Uint8Array): HeldPicture;
  serialize(picture: Held): Uint8Array;
  toPixels(picture: Held, scale: number): Promise<ReadPixels>;
  release(picture: Held): void;
  isValid(critical: Held): boolean;
  sanitize(critical: Held): HeldPicture;
  /** The callback must not throw, and must keep `critical` from the garbage collector. */
  setCollectionCallback(critical: Held, callback: () => void): void;
  discard(critical: Held): void;

  // Each of these either throws or leads to one result.
  connect(
    call: CallNumber,
    name: string,
    backend: number,
    threads: number,
    memoryBudget: number,
    recoveryMemory: number,
    wait: number,
    refreshRate: number,
  ): void;
  traceResources(call: CallNumber): void;
  close(call: CallNumber, object: Handle): void;
  loseContext(call: CallNumber, display: Handle): void;
  createSurface(call: CallNumber, display: Handle, settings: NativeSettings): void;
  configure(call: CallNumber, surface: Handle, settings: NativeSettings): void;
  minimize(call: CallNumber, surface: Handle): void;
  inject(call: CallNumber, surface: Handle, signal: string, value: unknown): void;
  createTextures(call: CallNumber, display: Handle): void;
  createBlender(call: CallNumber, surface: Handle, textures?: Handle): void;
  capture(call: CallNumber, blender: Handle): void;
  updateBlender(call: CallNumber, blender: Handle, numbers: Float64Array, attachments: readonly Attachment[]): void;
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
  drawTexture(
    call: CallNumber,
    textures: Handle,
    id: number,
    numbers: Float64Array,
    attachments: readonly Attachment[],
  ): void;
  setRestore(call: CallNumber, textures: Handle, id: number, restore: number, source?: NativeSource): void;
  supply(call: CallNumber, textures: Handle, id: number, ticket: number, source?: NativeSource): void;
  setPinned(call: CallNumber, textures: Handle, id: number, pinned: number): void;
  prefetch(call: CallNumber, textures: Handle, id: number): void;
  cloneTexture(call: CallNumber, textures: Handle, id: number): void;
  describeTexture(call: CallNumber, textures: Handle, id: number): void;
  readTexture(call: CallNumber, textures: Handle, id: number): void;
  deleteTexture(call: CallNumber, textures: Handle, id: number): void;
}

const path = join(__dirname, '../build/relume.node');
if (!existsSync(path)) {
  throw new Error(
    `Relume's addon has not been built: ${path} is missing. Let the package's install script run, and then run ` +
      "'npm rebuild relume'. In a checkout, run 'make'.",
  );
}

// Unlike require, this gives a module reloader's second copy of the package an addon of its own.
const addon = { exports: {} as Native };
process.dlopen(addon, path);
export const native = addon.exports;
