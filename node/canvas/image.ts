// Image and loadImage.
import { resolveObjectURL } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { types } from 'node:util';
import * as check from '../check.js';
import { callApplication, relumeError, type RelumeError } from '../errors.js';
import { inTurn } from '../work.js';
import { defineInterface, isObject, showInConsole } from './idl.js';
import { native, type OwnedImage } from './native.js';
import { AS_SOURCE, type Source } from './sources.js';

/** A path, a file:, data: or blob: URL, or a file's bytes. Relume never uses the network. */
export type ImageFile = string | URL | Uint8Array | ArrayBuffer;

/** One value of `src`, and what became of it. */
interface Request {
  outcome?: OwnedImage | RelumeError;
  /** While it loads on another thread. */
  pending?: Promise<void>;
  /** The turn of the event loop in which it ended, until its handler has been called. */
  unannouncedIn?: number;
}

let turn = 0;
let isTurnEnding = false;

function currentTurn(): number {
  if (!isTurnEnding) {
    isTurnEnding = true;
    setImmediate(() => {
      isTurnEnding = false;
      turn++;
    });
  }
  return turn;
}

function isFailure(outcome: Request['outcome']): outcome is RelumeError {
  return outcome !== undefined && !('owned' in outcome);
}

function hasScheme(file: unknown, scheme: RegExp): file is string | URL {
  return (typeof file === 'string' || file instanceof URL) && scheme.test(String(file));
}

function readDataUrl(url: string): Uint8Array {
  const comma = url.indexOf(',');
  if (comma < 0) throw relumeError('ERR_BAD_DATA', 'the data: URL has no comma');
  const body = url
    .slice(comma + 1)
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.from(body, /;\s*base64\s*$/i.test(url.slice(0, comma)) ? 'base64' : 'latin1');
}

/** The file's bytes, if they are at hand. */
function bytesOf(file: unknown): Uint8Array | undefined {
  if (types.isUint8Array(file)) return file;
  if (types.isArrayBuffer(file)) return new Uint8Array(file);
  return hasScheme(file, /^data:/i) ? readDataUrl(String(file)) : undefined;
}

async function readBlob(url: string): Promise<Uint8Array> {
  const blob = resolveObjectURL(url);
  if (!blob) throw relumeError('ERR_IO', `'${url}' was never made, or has been revoked`);
  return new Uint8Array(await blob.arrayBuffer());
}

async function loadElsewhere(file: unknown): Promise<OwnedImage> {
  const bytes = bytesOf(file);
  const own = bytes
    ? new Uint8Array(bytes)
    : hasScheme(file, /^blob:/i)
      ? await readBlob(String(file))
      : check.file(file);
  return inTurn(() => native.loadImage(own));
}

let startLoading: (image: Image, file: ImageFile) => void;

/**
 * The web's HTMLImageElement, for a canvas to draw. It needs no host, and stays on the JavaScript thread that made it.
 * The garbage collector frees it; a canvas or a picture that has drawn it keeps its pixels.
 */
export class Image {
  alt = '';
  #src: ImageFile = '';
  #request: Request | undefined;
  #width: number | undefined;
  #height: number | undefined;
  #onload: (() => void) | null = null;
  #onerror: ((error: RelumeError) => void) | null = null;

  /** As in browsers, a size given here or set later is only reported: drawImage goes by the natural one. */
  constructor(width?: number, height?: number) {
    if (width !== undefined) this.width = width;
    if (height !== undefined) this.height = height;
  }

  static {
    startLoading = (image, file) => image.#load(file, false);
  }

  get src(): string | Uint8Array {
    return types.isArrayBuffer(this.#src)
      ? new Uint8Array(this.#src)
      : this.#src instanceof URL
        ? this.#src.href
        : this.#src;
  }
  /**
   * Bytes and data: URLs are decoded at once, and the rest on another thread. For bytes, a handler that is already set
   * is called at once too, as programs for the `canvas` package expect.
   */
  set src(file: ImageFile) {
    this.#load(file, true);
  }

  #load(file: ImageFile, mayBlock: boolean): void {
    const request: Request = {};
    this.#src = file;
    this.#request = file === '' ? undefined : request;
    if (!this.#request) return;
    const end = (outcome: OwnedImage | RelumeError) => {
      request.outcome = outcome;
      request.unannouncedIn = currentTurn();
      this.#announce(types.isUint8Array(file));
    };
    try {
      const bytes = mayBlock && bytesOf(file);
      if (bytes) end(native.createImage(bytes));
      else request.pending = loadElsewhere(file).then(end, end);
    } catch (error) {
      end(error as RelumeError);
    }
  }

  /**
   * Nothing is queued until there is a handler, which may still be set in the same turn. A queued call keeps the image
   * alive, and a loop that never yields could then free none.
   */
  #announce(atOnce = false): void {
    const request = this.#request;
    if (request?.unannouncedIn !== turn || !(isFailure(request.outcome) ? this.#onerror : this.#onload)) return;
    request.unannouncedIn = undefined;
    const { outcome } = request;
    const callHandler = () => {
      if (this.#request !== request) return;
      callApplication(() => (isFailure(outcome) ? this.#onerror?.(outcome) : this.#onload?.()));
    };
    if (atOnce) callHandler();
    else queueMicrotask(callHandler);
  }

  /** Called once `src` has loaded. It may be set after `src`, in the same turn of the event loop. */
  get onload(): (() => void) | null {
    return this.#onload;
  }
  set onload(handler: (() => void) | null) {
    this.#onload = typeof handler === 'function' ? handler : null;
    this.#announce();
  }

  /** Called in place of `onload`, with the reason. */
  get onerror(): ((error: RelumeError) => void) | null {
    return this.#onerror;
  }
  set onerror(handler: ((error: RelumeError) => void) | null) {
    this.#onerror = typeof handler === 'function' ? handler : null;
    this.#announce();
  }

  get #image(): OwnedImage | undefined {
    const outcome = this.#request?.outcome;
    return isFailure(outcome) ? undefined : outcome;
  }

  /** False only while it is loading, so it is true after a failure too. */
  get complete(): boolean {
    return !this.#request || this.#request.outcome !== undefined;
  }

  get naturalWidth(): number {
    return this.#image?.width ?? 0;
  }

  get naturalHeight(): number {
    return this.#image?.height ?? 0;
  }

  get width(): number {
    return this.#width ?? this.naturalWidth;
  }
  set width(value: number) {
    this.#width = value >>> 0;
  }

  get height(): number {
    return this.#height ?? this.naturalHeight;
  }
  set height(value: number) {
    this.#height = value >>> 0;
  }

  /** Resolves once it can be drawn, or rejects with the reason that it cannot. */
  async decode(): Promise<void> {
    const request = this.#request;
    await request?.pending;
    if (!request || request !== this.#request) {
      throw new DOMException(`the image's src ${request ? 'has changed' : 'is not set'}`, 'EncodingError');
    }
    if (isFailure(request.outcome)) throw request.outcome;
  }

  /** @internal The standard calls a damaged file "not fully decodable", and one that cannot be had at all "broken". */
  [AS_SOURCE](): Source | undefined {
    const outcome = this.#request?.outcome;
    if (!isFailure(outcome)) return outcome;
    if (outcome.code === 'ERR_BAD_DATA') return undefined;
    throw new DOMException(`the image is broken: ${outcome.message}`, 'InvalidStateError');
  }
}

defineInterface(Image, 'HTMLImageElement');
showInConsole(Image, ['width', 'height', 'complete']);

function isStream(file: unknown): file is AsyncIterable<Uint8Array> {
  return isObject(file) && Symbol.asyncIterator in file;
}

/** Decodes on another thread. Bytes are the caller's again as soon as this returns. A stream is read to its end. */
export async function loadImage(file: ImageFile | Image | AsyncIterable<Uint8Array>): Promise<Image> {
  if (isStream(file)) return loadImage(await buffer(file));
  const image = file instanceof Image ? file : new Image();
  if (file === '') throw check.invalid('the file', 'a path, a URL or bytes', file);
  if (!(file instanceof Image)) startLoading(image, file);
  await image.decode();
  return image;
}
