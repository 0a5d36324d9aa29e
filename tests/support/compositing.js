// The composite operations in double precision, by the formulas of Compositing and Blending Level 1.
import { paint, pixelAt } from './pixels.js';

/** The shares of the source and of the backdrop, from their alphas. */
const OPERATORS = {
  'source-over': (s) => [1, 1 - s],
  'destination-over': (s, b) => [1 - b, 1],
  'source-in': (s, b) => [b, 0],
  'destination-in': (s) => [0, s],
  'source-out': (s, b) => [1 - b, 0],
  'destination-out': (s) => [0, 1 - s],
  'source-atop': (s, b) => [b, 1 - s],
  'destination-atop': (s, b) => [1 - b, s],
  xor: (s, b) => [1 - b, 1 - s],
  lighter: () => [1, 1],
  copy: () => [1, 0],
  clear: () => [0, 0],
};

const screen = (b, s) => b + s - b * s;
const hardLight = (b, s) => (s <= 0.5 ? b * 2 * s : screen(b, 2 * s - 1));
const lift = (b) => (b <= 0.25 ? ((16 * b - 12) * b + 4) * b : Math.sqrt(b));
const SEPARABLE = {
  multiply: (b, s) => b * s,
  screen,
  overlay: (b, s) => hardLight(s, b),
  darken: Math.min,
  lighten: Math.max,
  'color-dodge': (b, s) => (b === 0 ? 0 : Math.min(1, b / (1 - s))),
  'color-burn': (b, s) => (b === 1 ? 1 : 1 - Math.min(1, (1 - b) / s)),
  'hard-light': hardLight,
  'soft-light': (b, s) => (s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lift(b) - b)),
  difference: (b, s) => Math.abs(b - s),
  exclusion: (b, s) => b + s - 2 * b * s,
};

const lum = ([r, g, b]) => 0.3 * r + 0.59 * g + 0.11 * b;
const sat = (color) => Math.max(...color) - Math.min(...color);
const withSat = (color, s) => color.map((c) => (sat(color) ? ((c - Math.min(...color)) * s) / sat(color) : 0));
function withLum(color, l) {
  const moved = color.map((c) => c + l - lum(color));
  const [low, high] = [Math.min(...moved), Math.max(...moved)];
  return moved.map((c) => l + (c - l) * (low < 0 ? l / (l - low) : high > 1 ? (1 - l) / (high - l) : 1));
}
const MIXES = {
  ...Object.fromEntries(
    Object.entries(SEPARABLE).map(([name, mix]) => [name, (b, s) => b.map((c, i) => mix(c, s[i]))]),
  ),
  hue: (b, s) => withLum(withSat(s, sat(b)), lum(b)),
  saturation: (b, s) => withLum(withSat(b, sat(s)), lum(b)),
  color: (b, s) => withLum(s, lum(b)),
  luminosity: (b, s) => withLum(b, lum(s)),
};

export const BLEND_MODES = [...Object.keys(OPERATORS), ...Object.keys(MIXES)];

/** Takes straight pixels, and gives premultiplied ones. */
export function composite(mode, source, backdrop) {
  return paint(source.width, source.height, (x, y) => {
    const [s, b] = [source, backdrop].map((pixels) => pixelAt(pixels, x, y).map((value) => value / 255));
    const [sourceAlpha, backdropAlpha] = [s.pop(), b.pop()];
    const color = MIXES[mode]?.(b, s).map((mixed, i) => s[i] + backdropAlpha * (mixed - s[i])) ?? s;
    const shares = (OPERATORS[mode] ?? OPERATORS['source-over'])(sourceAlpha, backdropAlpha);
    return [...color, 1].map((c, i) => 255 * (c * sourceAlpha * shares[0] + (b[i] ?? 1) * backdropAlpha * shares[1]));
  });
}
