// Checks the types of arguments. Ranges and meanings are checked in C, where C's users get them too.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect, types } from 'node:util';
import { relumeError, type RelumeError } from './errors.js';

/** RGBA, 8 bits a channel, straight alpha, top row first. An ImageData is one. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/** Pixels that Relume has made. */
export interface ReadPixels extends Pixels {
  data: Uint8ClampedArray;
}

/** `hint` is for a value that is one step short of what the call takes. */
export function invalid(name: string, expected: string, value: unknown, hint?: string): RelumeError {
  const shown = inspect(value, { depth: 0, maxArrayLength: 4, maxStringLength: 60, breakLength: Infinity });
  const advice = types.isPromise(value) ? 'is an await missing?' : hint;
  return relumeError(
    'ERR_INVALID_ARGUMENT',
    `${name} must be ${expected}, not ${shown}${advice ? ` (${advice})` : ''}`,
  );
}

/** For a value that is given in the place of a CkPicture. */
export function pictureHint(value: unknown): string | undefined {
  const maker = ['toPicture', 'sanitize'].find((name) => name in Object(value));
  return maker && `its ${maker}() gives a CkPicture`;
}

export function finite(value: unknown, name: string): number {
  if (!Number.isFinite(value)) throw invalid(name, 'a finite number', value);
  return value as number;
}

export function integer(value: unknown, name: string): number {
  if (!Number.isInteger(value)) throw invalid(name, 'a whole number', value);
  return value as number;
}

export function positive(value: number, name: string): number {
  if (value <= 0) throw invalid(name, 'above 0', value);
  return value;
}

export function bytes(value: unknown, name: string): number {
  return Math.min(Math.ceil(positive(finite(value, name), name)), Number.MAX_SAFE_INTEGER);
}

export function boolean(value: unknown, name: string): boolean {
  if (typeof value !== 'boolean') throw invalid(name, 'true or false', value);
  return value;
}

/** C would stop reading at a NUL, and so act on another string. */
export function text(value: unknown, name: string): string {
  if (typeof value !== 'string') throw invalid(name, 'a string', value);
  if (value.includes('\0')) throw invalid(name, 'a string with no NUL in it', value);
  return value;
}

export function object<T>(value: T, name: string): T {
  if (typeof value !== 'object' || value === null) throw invalid(name, 'an object', value);
  return value;
}

const loosely = (name: string): string => name.toLowerCase().replace(/(?!^)[-_]|s$/g, '');

/** An application may keep fields of its own among options, but one that is a known name spelt otherwise is a slip. */
export function options<T>(value: T, names: readonly string[], name = 'the options'): T {
  for (const given in object(value, name)) {
    const meant = names.includes(given) ? undefined : names.find((each) => loosely(each) === loosely(given));
    if (meant && !(meant in (value as object)))
      throw relumeError('ERR_INVALID_ARGUMENT', `there is no '${given}' in ${name}; is it '${meant}'?`);
  }
  return value;
}

/** The index of `value` among the choices, which are in the order of a C enumeration. */
export function choice(value: unknown, name: string, choices: readonly string[]): number {
  const index = choices.indexOf(value as string);
  if (index < 0) throw invalid(name, `one of ${choices.map((each) => `'${each}'`).join(', ')}`, value);
  return index;
}

export function descriptor(value: unknown): number {
  if (typeof value === 'number') return value;
  throw invalid('a texture', 'a descriptor', value);
}

export function isFile(source: unknown): source is string | URL | Uint8Array {
  return typeof source === 'string' || source instanceof URL || types.isUint8Array(source);
}

/** Bytes, or an absolute path. */
export function file(value: unknown): string | Uint8Array {
  if (!isFile(value)) throw invalid('the file', 'a path, a file: URL or a Uint8Array', value);
  if (types.isUint8Array(value)) return value;
  let path = value;
  if (typeof path !== 'string' || /^(?:(?:file|https?):\/\/|data:)/.test(path)) {
    try {
      path = fileURLToPath(path);
    } catch {
      throw invalid('a URL', 'the file: URL of a local file (for any other, pass its bytes)', String(value));
    }
  }
  // A worker opens it later, when the current folder may be another.
  return resolve(text(path, 'the path'));
}

/** A plain copy of the three fields, so that no getter can answer differently later. */
export function pixels(value: Pixels): Pixels {
  const { data, width, height } = Object(value) as Pixels;
  if (typeof data !== 'object') throw invalid('the pixels', 'an object with data, width and height', value);
  if (!types.isUint8Array(data) && !types.isUint8ClampedArray(data)) {
    throw invalid("the pixels' data", 'a Uint8Array or a Uint8ClampedArray', data);
  }
  const size = 4 * integer(width, "the pixels' width") * integer(height, "the pixels' height");
  if (data.length !== size) {
    const message = `${width}x${height} RGBA pixels take ${size} bytes, but the data has ${data.length}`;
    throw relumeError('ERR_INVALID_ARGUMENT', message);
  }
  return { data, width, height };
}
