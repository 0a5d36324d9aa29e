// Short ways to draw on a canvas, to see the result, and to draw at random.
import { createCanvas, Path2D } from 'relume';
import { pixelAt } from './pixels.js';

// prettier-ignore
export const COMPOSITES = [
  'source-over', 'source-in', 'source-out', 'source-atop', 'destination-over', 'destination-in', 'destination-out',
  'destination-atop', 'lighter', 'copy', 'xor', 'clear', 'multiply', 'screen', 'overlay', 'darken', 'lighten',
  'color-dodge', 'color-burn', 'hard-light', 'soft-light', 'difference', 'exclusion', 'hue', 'saturation', 'color',
  'luminosity',
];

/** A new context, with the attributes set. */
export function context(width = 40, height = 40, attributes = {}, settings = undefined) {
  return Object.assign(createCanvas(width, height).getContext('2d', settings), attributes);
}

export function pixelsOf(ctx) {
  return ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
}

export function colorAt(ctx, x, y) {
  return pixelAt(ctx.getImageData(x, y, 1, 1), 0, 0);
}

export function canvasOf(pixels) {
  const ctx = context(pixels.width, pixels.height);
  ctx.putImageData(pixels, 0, 0);
  return ctx.canvas;
}

/** How many pixels' worth of alpha it holds. */
export function inkOf(ctx) {
  return pixelsOf(ctx).data.reduce((sum, value, i) => (i % 4 === 3 ? sum + value / 255 : sum), 0);
}

/** Makes one call of any kind. `number(typical)` gives each of its numbers. */
export function callAtRandom(ctx, random, number = (typical) => typical) {
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const within = (low, high) => number(low + random() * (high - low));
  const places = (count) => Array.from({ length: count }, () => within(-10, 50));
  const size = () => Math.abs(within(0, 30));
  const color = () => `rgb(${[0, 0, 0].map(() => Math.floor(random() * 256)).join(' ')} / ${pick(1, 1, 0.5)})`;
  const matrix = () => [within(0.5, 1.5), within(-1, 1), within(-1, 1), within(0.5, 1.5), ...places(2)];
  const gradient = (make, numbers) => {
    const made = make.apply(
      ctx,
      numbers.map((value) => (Number.isFinite(value) ? value : 0)),
    );
    for (let i = 0; i < 3; i++) made.addColorStop(random(), color());
    return made;
  };
  const pattern = () => {
    const made = ctx.createPattern(ctx.canvas, pick('repeat', 'repeat-x', 'repeat-y', 'no-repeat'));
    made.setTransform(Object.fromEntries(matrix().map((value, i) => ['abcdef'[i], value])));
    return made;
  };
  const style = pick(
    color,
    color,
    () => gradient(ctx.createLinearGradient, places(4)),
    () => gradient(ctx.createRadialGradient, [...places(2), size(), ...places(2), size()]),
    () => gradient(ctx.createConicGradient, places(3)),
    pattern,
  );
  const trace = (path) => {
    for (let i = 0; i < 3; i++) {
      pick(
        () => path.lineTo(...places(2)),
        () => path.bezierCurveTo(...places(6)),
        () => path.quadraticCurveTo(...places(4)),
        () => path.arcTo(...places(4), size()),
        () => path.ellipse(...places(2), size(), size(), ...places(3), random() < 0.5),
        () => path.roundRect(...places(4), size()),
        () => path.rect(...places(4)),
        () => path.closePath(),
      )();
    }
    return path;
  };
  const path = () => (random() < 0.5 ? [trace(new Path2D())] : (ctx.beginPath(), trace(ctx), []));
  pick(
    () => ctx.save(),
    () => ctx.restore(),
    () => ctx.restore(),
    () => pick(ctx.transform, ctx.setTransform).apply(ctx, matrix()),
    () => ctx.resetTransform(),
    () => (ctx[pick('fillStyle', 'strokeStyle')] = style()),
    () => (ctx[pick('fillStyle', 'strokeStyle')] = style()),
    () => (ctx.globalAlpha = pick(1, within(0, 1))),
    () => (ctx.globalCompositeOperation = pick('source-over', 'source-over', pick(...COMPOSITES))),
    () =>
      Object.assign(ctx, { lineWidth: size() / 4, lineCap: pick('butt', 'round'), lineJoin: pick('miter', 'round') }),
    () => (ctx.setLineDash(pick([], [size(), size()])), (ctx.lineDashOffset = size())),
    () => Object.assign(ctx, { shadowColor: pick('transparent', color()), shadowBlur: pick(0, size() / 4) }),
    () => Object.assign(ctx, { shadowOffsetX: within(-5, 5), shadowOffsetY: within(-5, 5) }),
    () => (ctx.filter = pick('none', 'none', `blur(${size() / 10}px)`, `drop-shadow(${size()}px 2px red) sepia(1)`)),
    () => Object.assign(ctx, { font: `${size()}px sans-serif`, letterSpacing: `${within(-1, 2)}px` }),
    () => Object.assign(ctx, { imageSmoothingEnabled: random() < 0.7, imageSmoothingQuality: pick('low', 'high') }),
    () => pick(ctx.fillRect, ctx.strokeRect, ctx.clearRect).apply(ctx, places(4)),
    () => pick(ctx.fillRect, ctx.strokeRect, ctx.clearRect).apply(ctx, places(4)),
    () => ctx.fill(...path(), pick('nonzero', 'evenodd')),
    () => ctx.stroke(...path()),
    () => (ctx.save(), ctx.clip(...path())),
    () => ctx.isPointInStroke(...path(), ...places(2)),
    () => pick(ctx.fillText, ctx.strokeText).call(ctx, pick('Relume', 'a \u{1f600}'), ...places(pick(2, 3))),
    () => ctx.drawImage(ctx.canvas, ...places(pick(2, 4, 8))),
    () => ctx.putImageData(ctx.createImageData(9, 7), Math.floor(random() * 40), Math.floor(random() * 40)),
  )();
}
