// The rows of the main table.
import { cards, retainedCards } from './cards.js';
import { Placing, type Drawing } from './drawing.js';
import { blur, layers, sprites } from './images.js';
import { chart, paths } from './shapes.js';
import { text } from './text.js';

export interface Row {
  name: string;
  title: string;
  /** How many times as fast as the best peer Relume has to be. */
  target: number;
  /** More for a row whose frames are short. */
  frames?: number;
  isApart?: boolean;
  make: () => Drawing;
}

export const ROWS: Row[] = [
  {
    name: 'sprites',
    title: '10,000 alpha sprites, 32x32, on whole pixels',
    target: 6,
    make: () => sprites(10_000, 32, Placing.OnWholePixels),
  },
  {
    name: 'rotated',
    title: '10,000 alpha sprites, rotated and scaled 0.5 to 1.5, bilinear',
    target: 4,
    make: () => sprites(10_000, 32, Placing.Turned),
  },
  { name: 'layers', title: '8 full-screen translucent layers, one scaled', target: 3, make: layers },
  { name: 'blur', title: 'a full-screen image, blurred with sigma 20', target: 4, make: blur },
  { name: 'paths', title: '2,000 filled and 2,000 stroked cubic paths', target: 5, make: () => paths(4000) },
  { name: 'chart', title: 'a 20,000-point line, its area and 2,000 dots', target: 7, make: () => chart(20_000, 2000) },
  { name: 'text', title: '200 lines of 100 characters at 14 px', target: 2, make: () => text('repeated') },
  {
    name: 'new-text',
    title: '200 lines of new strings in each frame',
    target: 2,
    isApart: true,
    make: () => text('new'),
  },
  { name: 'cards', title: '300 rounded cards with shadow and label', target: 5, make: cards },
  { name: 'retained', title: '300 retained cards, one moving', target: 2, frames: 201, make: retainedCards },
];
