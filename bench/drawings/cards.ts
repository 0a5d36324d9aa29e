// Drawings made of rounded cards, each with a shadow and a label.
import { HEIGHT, WIDTH } from '../screen.js';
import {
  COLORS,
  FONT,
  randomNumbers,
  type Pen,
  type Piece,
  type RetainedDrawing,
  type VectorDrawing,
} from './drawing.js';
import { places } from './shapes.js';

const [COUNT, COLUMNS] = [300, 20];
const SIZE = { width: 80, height: 54 };
/** How far a shadow reaches. */
const MARGIN = 14;
/** Each renderer has its own approximation of a Gaussian. */
const SHADOWS = { mean: 3, tile: 8 };
const FACES = COLORS.map((color) => color.slice(0, 7));

interface Card {
  width: number;
  height: number;
  color: string;
  label: string;
}

const makeCard = (number: number): Card => ({ ...SIZE, color: FACES[number % FACES.length], label: `Card ${number}` });
const slotOf = (i: number): [number, number] => [(i % COLUMNS) * 94 + 16, Math.floor(i / COLUMNS) * 70 + 14];

function setUp(pen: Pen): void {
  pen.font = FONT;
  pen.shadowBlur = 8;
  pen.shadowOffsetY = 2;
}

function paintCard(pen: Pen, card: Card, x: number, y: number): void {
  pen.shadowColor = '#00000066';
  pen.fillStyle = card.color;
  pen.beginPath();
  pen.roundRect(x, y, card.width, card.height, 8);
  pen.fill();
  pen.shadowColor = '#00000000';
  pen.fillStyle = '#ffffff';
  pen.fillText(card.label, x + 6, y + 32);
}

function laidOut(layOut: (frame: number) => { card: Card; x: number; y: number }[]): VectorDrawing {
  return {
    kind: 'vector',
    hasShadows: true,
    allowed: SHADOWS,
    paint(frame) {
      const layout = layOut(frame);
      return (pen) => {
        setUp(pen);
        for (const { card, x, y } of layout) paintCard(pen, card, x, y);
      };
    },
  };
}

export function cards(): VectorDrawing {
  return laidOut((frame) =>
    Array.from({ length: COUNT }, (_, i) => {
      const [x, y] = slotOf(i);
      return { card: makeCard(i + frame), x: x + (frame % 9), y: y + (frame % 5) };
    }),
  );
}

/** Each has a new size and place in each frame, neither in whole pixels. */
export function variedCards(count: number): VectorDrawing {
  return laidOut((frame) => {
    const [at, sizes] = [places(frame, count, 120), randomNumbers(-frame - 2, 2 * count)];
    return Array.from({ length: count }, (_, i) => ({
      card: { ...makeCard(i + frame), width: 80 + 40 * sizes[2 * i], height: 40 + 40 * sizes[2 * i + 1] },
      x: at[2 * i],
      y: at[2 * i + 1],
    }));
  });
}

function makePiece(index: number): Piece {
  const [card, [left, top]] = [makeCard(index), slotOf(index)];
  return {
    x: left - MARGIN,
    y: top - MARGIN,
    width: card.width + 2 * MARGIN,
    height: card.height + 2 * MARGIN,
    paint: (pen, { x, y }) => paintCard(pen, card, x + MARGIN, y + MARGIN),
  };
}

/** The last card is dragged over the others, a few whole pixels a frame. */
export function retainedCards(): RetainedDrawing {
  return {
    kind: 'retained',
    allowed: SHADOWS,
    setUp,
    still: Array.from({ length: COUNT - 1 }, (_, index) => makePiece(index)),
    moving: makePiece(COUNT - 1),
    place: (frame) => ({
      x: Math.round(WIDTH / 2 + 700 * Math.cos(frame / 70 + 1)),
      y: Math.round(HEIGHT / 2 + 400 * Math.sin(frame / 70 + 1)),
    }),
  };
}
