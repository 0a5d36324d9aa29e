// Fonts of the application's own.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as check from '../check.js';
import { native } from './native.js';

/** In the terms of CSS's @font-face. What is left out is the font's own. */
export interface FontDescriptors {
  family?: string;
  weight?: string | number;
  style?: string;
}

function optional(value: unknown, name: string): string | undefined {
  return value === undefined ? undefined : check.text(typeof value === 'number' ? String(value) : value, name);
}

/** Reads a TTF, OTF, WOFF or WOFF2 file or a collection. It serves every canvas from then on, old ones too. */
export function registerFont(file: string | URL | Uint8Array, face: FontDescriptors = {}): void {
  const { family, weight, style } = check.options(face, ['family', 'weight', 'style'], 'the face');
  const names = [optional(family, 'the family'), optional(weight, 'the weight'), optional(style, 'the style')];
  native.registerFont(check.file(file), ...(names as [string?, string?, string?]));
}

function tryToRegister(file: string | Uint8Array, family?: string, descriptors?: FontDescriptors): boolean {
  try {
    registerFont(file, { ...descriptors, family });
    return true;
  } catch (error) {
    if (['ERR_IO', 'ERR_BAD_DATA'].includes((error as { code: string }).code)) return false;
    throw error;
  }
}

/** registerFont, as @napi-rs/canvas names it. A file that is missing or is no font gives false. */
export const GlobalFonts = {
  /** Takes a path or a file's bytes, and optionally the family's name and its descriptors. */
  register: tryToRegister,
  /** The same as `register`. */
  registerFromPath: tryToRegister,

  /** Whether a font is registered or installed under the family's name. */
  has(family: string): boolean {
    return native.hasFontFamily(check.text(family, 'the family'));
  },

  /** Gives how many of the files in the folder, and in those below it, were fonts. */
  loadFontsFromDir(folder: string): number {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names.filter((name) => /\.(?:[to]t[fc]|woff2?)$/i.test(name) && tryToRegister(join(folder, name))).length;
  },
};
