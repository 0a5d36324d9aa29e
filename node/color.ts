// CSS colours. A scene names the same few on every frame, and a call into C costs more than a look-up.
import * as check from './check.js';
import { native } from './native.js';

const MAX_REMEMBERED = 1024;
const remembered = new Map<string, number>();

/** 0xRRGGBBAA. */
export function parseColor(css: string): number {
  let color = remembered.get(css);
  if (color === undefined) {
    color = native.parseColor(check.text(css, 'a colour'));
    if (remembered.size === MAX_REMEMBERED) remembered.clear();
    remembered.set(css, color);
  }
  return color;
}
