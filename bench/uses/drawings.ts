// Uses that are drawings, like the main table's.
import { entriesFor } from '../contenders/entries.js';
import { variedCards } from '../drawings/cards.js';
import type { Drawing } from '../drawings/drawing.js';
import { tinyTextures } from '../drawings/images.js';
import { dashes, deepClips, gradients, roundClips } from '../drawings/shapes.js';
import type { Use } from './use.js';

function use(name: string, title: string, size: number, draw: (size: number) => Drawing): Use {
  return {
    name,
    title,
    size,
    make(count) {
      const drawing = draw(count);
      const entries = entriesFor(drawing).filter((entry) => !entry.hasOneThread && entry.name !== 'calls');
      return { entries, allowed: drawing.allowed };
    },
  };
}

export const DRAWINGS: Use[] = [
  use('tiny', 'textures of 16x16, each drawn once', 1000, tinyTextures),
  use('deep-clips', 'round clips deep, in four nests', 10, deepClips),
  use('round-clips', 'round clips', 500, roundClips),
  use('dashes', 'dashed cubic paths', 1000, dashes),
  use('gradients', 'linear and radial gradients of 150x150', 500, gradients),
  use('varied-cards', 'cards of varied sizes, with shadow and label', 300, variedCards),
];
