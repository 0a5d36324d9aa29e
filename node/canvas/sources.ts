// What drawImage and createPattern take.
import { invalid } from '../check.js';
import type { OwnedImage } from './native.js';

/** A Canvas and an Image have a method of this name. It gives undefined while there is nothing to draw. */
export const AS_SOURCE = Symbol('as a source');

export interface Source extends OwnedImage {
  /** Then `owned` is a canvas, and may change. */
  isCanvas?: boolean;
}

export interface Drawable {
  [AS_SOURCE](): Source | undefined;
}

export function toDrawable(value: unknown): Drawable {
  if ((value as Partial<Drawable> | undefined)?.[AS_SOURCE]) return value as Drawable;
  throw new TypeError(invalid('the image', 'a Canvas or an Image', value).message);
}
