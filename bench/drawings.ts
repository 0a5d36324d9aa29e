// Canvas workloads. Each frame differs from the last all over, so damage does not help.
import type * as GL from 'relume';
import { seededRandom } from '../examples/demo/random.js';
import { HEIGHT, WIDTH } from './workloads.js';

export type Context = GL.CanvasRenderingContext2D;

export interface Drawing {
  name: string;
  /** How far the picture may be from the peer's, in mean levels, where it is all edges, which Skia shades differently. */
  allowed?: number;
  draw(context: Context, frame: number): void;
}

const COLORS = ['#e4572ec0', '#29335cc0', '#f3a712c0', '#a8c686c0', '#669bbcc0', '#8e5572c0', '#1b998bc0'];
const FONT = '14px "DejaVu Sans"';
const WORDS = 'the render thread owns every texture and draws each picture again after a loss of its device'.split(' ');

function curves(context: Context, random: () => number, count: number, finish: (i: number) => void): void {
  for (let i = 0; i < count; i++) {
    const [left, top] = [random() * (WIDTH - 100), random() * (HEIGHT - 100)];
    const x = (): number => left + random() * 100;
    const y = (): number => top + random() * 100;
    context.beginPath();
    context.moveTo(x(), y());
    for (let part = 0; part < 3; part++) context.bezierCurveTo(x(), y(), x(), y(), x(), y());
    finish(i);
  }
}

function paths(context: Context, frame: number): void {
  context.lineWidth = 2;
  curves(context, seededRandom(frame + 1), 4000, (i) => {
    context[i % 2 ? 'strokeStyle' : 'fillStyle'] = COLORS[i % COLORS.length];
    if (i % 2) context.stroke();
    else context.fill();
  });
}

function dashes(context: Context, frame: number): void {
  context.setLineDash([6, 4]);
  curves(context, seededRandom(frame + 1), 1000, () => {
    context.stroke();
  });
}

function gradients(context: Context, frame: number): void {
  const random = seededRandom(frame + 1);
  for (let i = 0; i < 500; i++) {
    const [x, y] = [random() * (WIDTH - 150), random() * (HEIGHT - 150)];
    const gradient =
      i % 2
        ? context.createLinearGradient(x, y, x + 150, y + 90)
        : context.createRadialGradient(x + 75, y + 75, 5, x + 75, y + 75, 100);
    for (const stop of [0, 1, 2]) gradient.addColorStop(stop / 2, COLORS[(i + stop) % COLORS.length]);
    context.fillStyle = gradient;
    context.fillRect(x, y, 150, 150);
  }
}

function chart(context: Context, frame: number): void {
  const random = seededRandom(frame + 1);
  const level = (i: number): number => HEIGHT / 2 + 300 * Math.sin(i / 1500 + frame) + 40 * Math.sin(i / 70);
  context.beginPath();
  for (let i = 0; i < 20_000; i++) context.lineTo((i * WIDTH) / 20_000, level(i) + 6 * random());
  context.lineWidth = 1.5;
  context.stroke();
  context.lineTo(WIDTH, HEIGHT);
  context.lineTo(0, HEIGHT);
  const area = context.createLinearGradient(0, 0, 0, HEIGHT);
  area.addColorStop(0, COLORS[4]);
  area.addColorStop(1, '#669bbc10');
  context.fillStyle = area;
  context.fill();
  context.fillStyle = COLORS[0];
  for (let i = 0; i < 2000; i++) {
    context.beginPath();
    context.arc(random() * WIDTH, random() * HEIGHT, 3, 0, 2 * Math.PI);
    context.fill();
  }
}

function text(seedOf: (frame: number) => number): Drawing['draw'] {
  return (context, frame) => {
    const random = seededRandom(seedOf(frame));
    context.font = FONT;
    for (let i = 0; i < 200; i++) {
      let line = '';
      while (line.length < 100) line += `${WORDS[Math.floor(random() * WORDS.length)]} `;
      context.fillText(line.slice(0, 100), (i % 2) * 940 + frame, 14 + (i >> 1) * 10 + (frame % 7));
    }
  };
}

function cards(context: Context, frame: number): void {
  context.font = FONT;
  for (let i = 0; i < 300; i++) {
    const [x, y] = [(i % 20) * 94 + 8 + (frame % 9), Math.floor(i / 20) * 70 + 8 + (frame % 5)];
    context.shadowColor = '#0006';
    context.shadowBlur = 8;
    context.shadowOffsetY = 2;
    context.fillStyle = COLORS[(i + frame) % COLORS.length].slice(0, 7);
    context.beginPath();
    context.roundRect(x, y, 80, 54, 8);
    context.fill();
    context.shadowColor = 'transparent';
    context.fillStyle = 'white';
    context.fillText(`Card ${i + frame}`, x + 6, y + 32);
  }
}

function clips(context: Context, frame: number): void {
  const random = seededRandom(frame + 1);
  for (let i = 0; i < 500; i++) {
    const [x, y] = [random() * WIDTH, random() * HEIGHT];
    context.save();
    context.beginPath();
    context.arc(x, y, 50, 0, 2 * Math.PI);
    context.clip();
    for (let bar = 0; bar < 4; bar++) {
      context.fillStyle = COLORS[(i + bar) % COLORS.length];
      context.fillRect(x - 50, y - 50 + 25 * bar, 100, 20);
    }
    context.restore();
  }
}

function blur(context: Context, frame: number): void {
  context.filter = 'blur(20px)';
  context.beginPath();
  for (let i = 0; i < 12; i++) context.rect(i * 160 + frame, (i % 3) * 40, 90, HEIGHT - 80 + frame);
  context.fill();
}

export const DRAWINGS: Drawing[] = [
  { name: '2,000 filled and 2,000 stroked cubic paths', allowed: 4, draw: paths },
  { name: 'A chart of 20,000 points and 2,000 dots', draw: chart },
  {
    name: '200 lines of 100 characters',
    allowed: 10,
    draw: text(() => 1),
  },
  {
    name: 'The same with new strings',
    allowed: 10,
    draw: text((frame) => frame + 1),
  },
  { name: '300 cards with shadow and label', draw: cards },
  { name: 'A full-screen blur of 20 pixels', draw: blur },
  { name: '1,000 dashed paths', allowed: 4, draw: dashes },
  { name: '500 gradients', draw: gradients },
  { name: '500 round clips', draw: clips },
];
