// The contenders that are called from C.
import { createRequire } from 'node:module';
import type * as GL from 'relume';
import { BACKGROUND, imagesOf, paintAlone, type Batch, type Drawing, type Point } from '../drawings/drawing.js';
import type { Player } from '../race.js';
import { HEIGHT, isSoftware, WIDTH } from '../screen.js';
import { packColor, record, type Tape } from './tape.js';

export type PainterName = 'relume' | 'pixman' | 'cairo' | 'sdl' | 'sdl-gl';

interface Setup {
  width: number;
  height: number;
  background: number;
  threads: number;
  images: GL.Pixels[];
}

type Frame = { batches: Batch[]; filter?: Uint8Array } & Partial<Tape & Point>;

/** Nothing may be called after `close`. */
interface Painter {
  device: string;
  keep(piece: Tape & GL.Rect): void;
  /** It copies nothing: the frame must stay alive until `issue`. */
  load(frame: Frame): void;
  issue(): void;
  wait(): void;
  read(into: GL.Pixels): void;
  close(): void;
}

const addon = createRequire(import.meta.url)('../../../bench/bench.node') as Record<
  PainterName,
  (setup: Setup) => Painter
>;

function frameOf(drawing: Drawing, frame: number): Frame {
  switch (drawing.kind) {
    case 'images':
      return { batches: drawing.batches(frame), filter: drawing.filter && Buffer.from(`${drawing.filter(frame)}\0`) };
    case 'vector':
      return { batches: [], ...record(drawing.paint(frame)) };
    case 'retained':
      return { batches: [], ...drawing.place(frame) };
  }
}

export function playNative(name: PainterName, drawing: Drawing, threads = 0): Player {
  const images = imagesOf(drawing);
  const painter = addon[name]({ width: WIDTH, height: HEIGHT, background: packColor(BACKGROUND), threads, images });
  if (drawing.kind === 'retained') {
    for (const piece of [...drawing.still, drawing.moving])
      painter.keep({ ...piece, ...record(paintAlone(drawing, piece)) });
  }
  let loaded: Frame;
  return {
    prepare(frame) {
      loaded = frameOf(drawing, frame);
      painter.load(loaded);
      return { issue: () => painter.issue(), finish: () => painter.wait() };
    },
    read() {
      const pixels = { data: new Uint8Array(WIDTH * HEIGHT * 4), width: WIDTH, height: HEIGHT };
      painter.read(pixels);
      return pixels;
    },
    note: () => painter.device,
    isOnGpu: painter.device !== '' && !isSoftware(painter.device),
    close: () => painter.close(),
  };
}
