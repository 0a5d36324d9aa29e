// Drawings made of paths.
import { HEIGHT, WIDTH } from '../screen.js';
import { ALL_EDGES, COLORS, randomNumbers, type VectorDrawing, type Pen } from './drawing.js';

const CURVE_NUMBERS = 20;

/** Paths of three cubic curves, each within 100 pixels. */
function curves(count: number, begin: (pen: Pen) => void, end: (pen: Pen, index: number) => void): VectorDrawing {
  return {
    kind: 'vector',
    allowed: ALL_EDGES,
    paint(frame) {
      const corners = randomNumbers(-frame - 2, 2 * count).map((r, i) => r * ((i % 2 ? HEIGHT : WIDTH) - 100));
      const n = randomNumbers(frame, CURVE_NUMBERS * count).map(
        (r, i) => corners[2 * Math.floor(i / CURVE_NUMBERS) + (i % 2)] + 100 * r,
      );
      return (pen) => {
        begin(pen);
        for (let index = 0, at = 0; index < count; index++) {
          pen.beginPath();
          pen.moveTo(n[at], n[at + 1]);
          for (at += 2; at % CURVE_NUMBERS; at += 6)
            pen.bezierCurveTo(n[at], n[at + 1], n[at + 2], n[at + 3], n[at + 4], n[at + 5]);
          end(pen, index);
        }
      };
    },
  };
}

function fillOrStroke(pen: Pen, index: number): void {
  if (index % 2) {
    pen.strokeStyle = COLORS[index % COLORS.length];
    pen.stroke();
  } else {
    pen.fillStyle = COLORS[index % COLORS.length];
    pen.fill();
  }
}

export const paths = (count: number): VectorDrawing => curves(count, (pen) => (pen.lineWidth = 2), fillOrStroke);

export function dashes(count: number): VectorDrawing {
  const drawing = curves(
    count,
    (pen) => pen.setLineDash([6, 4]),
    (pen) => pen.stroke(),
  );
  // Skia draws a stroke of one pixel as a hairline, which is lighter on the slant.
  return { ...drawing, allowed: { ...ALL_EDGES, mean: ALL_EDGES.mean + count / 1000 } };
}

/** Pairs of x and y, with `margin` pixels left to the right and below. */
export function places(frame: number, count: number, margin = 0): Float64Array {
  return randomNumbers(frame, 2 * count).map((r, i) => r * ((i % 2 ? HEIGHT : WIDTH) - margin));
}

function circle(pen: Pen, x: number, y: number, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export function chart(points: number, dots: number): VectorDrawing {
  return {
    kind: 'vector',
    allowed: { mean: 2, tile: 16 },
    paint(frame) {
      const levels = randomNumbers(frame, points).map(
        (r, i) => HEIGHT / 2 + 300 * Math.sin(i / 1500 + frame) + 40 * Math.sin(i / 70) + 6 * r,
      );
      const centres = places(frame, dots);
      return (pen) => {
        pen.beginPath();
        for (let i = 0; i < points; i++) pen.lineTo((i * WIDTH) / points, levels[i]);
        pen.lineWidth = 1.5;
        pen.stroke();
        pen.lineTo(WIDTH, HEIGHT);
        pen.lineTo(0, HEIGHT);
        const area = pen.createLinearGradient(0, 0, 0, HEIGHT);
        area.addColorStop(0, COLORS[4]);
        area.addColorStop(1, '#669bbc10');
        pen.fillStyle = area;
        pen.fill();
        pen.fillStyle = COLORS[0];
        for (let i = 0; i < dots; i++) {
          circle(pen, centres[2 * i], centres[2 * i + 1], 3);
          pen.fill();
        }
      };
    },
  };
}

/** `count` things, each somewhere new in each frame. */
function scattered(
  count: number,
  margin: number,
  one: (pen: Pen, x: number, y: number, i: number) => void,
): VectorDrawing {
  return {
    kind: 'vector',
    paint(frame) {
      const at = places(frame, count, margin);
      return (pen) => {
        for (let i = 0; i < count; i++) one(pen, at[2 * i], at[2 * i + 1], i);
      };
    },
  };
}

export function gradients(count: number): VectorDrawing {
  return scattered(count, 150, (pen, x, y, i) => {
    const gradient =
      i % 2
        ? pen.createLinearGradient(x, y, x + 150, y + 90)
        : pen.createRadialGradient(x + 75, y + 75, 5, x + 75, y + 75, 100);
    for (let stop = 0; stop < 3; stop++) gradient.addColorStop(stop / 2, COLORS[(i + stop) % COLORS.length]);
    pen.fillStyle = gradient;
    pen.fillRect(x, y, 150, 150);
  });
}

export function roundClips(count: number): VectorDrawing {
  return scattered(count, 0, (pen, x, y, i) => {
    pen.save();
    circle(pen, x, y, 50);
    pen.clip();
    for (let bar = 0; bar < 4; bar++) {
      pen.fillStyle = COLORS[(i + bar) % COLORS.length];
      pen.fillRect(x - 50, y - 50 + 25 * bar, 100, 20);
    }
    pen.restore();
  });
}

/** Four nests of round clips, with a bar drawn at each depth. */
export function deepClips(depth: number): VectorDrawing {
  return scattered(4, 500, (pen, x, y) => {
    for (let level = 0; level < depth; level++) {
      pen.save();
      circle(pen, x + 250 + 9 * Math.cos(level), y + 250 + 9 * Math.sin(level), 240 - (120 * level) / depth);
      pen.clip();
      pen.fillStyle = COLORS[level % COLORS.length];
      pen.fillRect(x, y + ((level * 137) % 460), 500, 40);
    }
    for (let level = 0; level < depth; level++) pen.restore();
  });
}
