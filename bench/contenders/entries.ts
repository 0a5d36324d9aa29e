// Who can draw what.
import type * as GL from 'relume';
import { Placing, type Drawing } from '../drawings/drawing.js';
import type { Entry, Player } from '../race.js';
import { playAlone, playInScene } from './canvases.js';
import { NAPI, RELUME, SKIA_CANVAS } from './libraries.js';
import { playNative, type PainterName } from './native.js';
import { playBuilder } from './scenes.js';

export const LEGEND = `Peers    napi (@napi-rs/canvas), skia-canvas, pixman, cairo, sdl (SDL2 in software), sdl-gl (SDL2 on OpenGL)
Relume   canvas (alone), scene (a canvas in a scene), builder (SceneBuilder), calls (the same, a call for each
         sprite or picture), c (the C API); -1 is with one thread, and -gpu on a hardware Vulkan device
Pictures are compared with the first contender's, in levels: on average, and in the tile whose colour differs most.
Peak MiB is what a contender adds to a fresh process that has the libraries and the images.`;

export interface DrawingEntry extends Entry {
  takesFiles?: boolean;
}

type Play = (options: GL.ConnectOptions) => Promise<Player>;

async function playOnGpu(play: Play): Promise<Player | undefined> {
  const player = await play({ backend: 'auto' });
  if (player.isOnGpu) return player;
  await player.close?.();
}

function onEachBackend(name: string, play: Play): Entry[] {
  return [
    { name, open: () => play({ backend: 'cpu' }) },
    { name: `${name}-1`, hasOneThread: true, open: () => play({ backend: 'cpu', threads: 1 }) },
    { name: `${name}-gpu`, rival: name, open: () => playOnGpu(play) },
  ];
}

function slackOf(name: PainterName, drawing: Drawing): number {
  if (name === 'sdl') return 2; // its blending rounds down, and that adds up
  return name === 'cairo' && drawing.kind === 'vector' && drawing.isText ? 7 : 0; // 1.16 puts glyphs on whole pixels
}

export function nativePeer(name: PainterName, drawing: Drawing): Entry {
  const open = (): Player | undefined => {
    try {
      return playNative(name, drawing);
    } catch (error) {
      if (name !== 'sdl-gl') throw error;
      console.error(`sdl-gl is left out: ${(error as Error).message}`);
    }
  };
  return { name, isPeer: true, open, slack: slackOf(name, drawing) };
}

function paintersOf(drawing: Drawing): PainterName[] {
  if (drawing.kind === 'vector') return drawing.hasShadows ? [] : ['cairo'];
  if (drawing.kind === 'retained' || drawing.filter) return [];
  // SDL's software renderer rounds a turned sprite's place and size to whole pixels, which is another picture.
  const isTurned = drawing.batches(0).some(({ placing }) => placing === Placing.Turned);
  return ['pixman', 'cairo', ...(isTurned ? [] : ['sdl' as const]), 'sdl-gl'];
}

/** The first one's picture is the reference. */
export function entriesFor(drawing: Drawing): DrawingEntry[] {
  const isRetained = drawing.kind === 'retained';
  const [napi, skia, alone] = [NAPI, SKIA_CANVAS, RELUME].map((library) => ({
    name: library.name,
    isPeer: library.isPeer,
    open: () => playAlone(library, drawing),
  }));
  const inScene = onEachBackend('scene', (options) => playInScene(drawing, options));
  const takingFiles = (entries: Entry[]): DrawingEntry[] => entries.map((entry) => ({ ...entry, takesFiles: true }));
  const builders: Entry[] =
    drawing.kind === 'vector'
      ? []
      : [
          ...onEachBackend('builder', (options) => playBuilder(drawing, options)),
          { name: 'calls', open: () => playBuilder(drawing, { backend: 'cpu' }, 'one by one') },
        ];
  return [
    ...takingFiles([napi, skia]),
    ...paintersOf(drawing).map((name) => nativePeer(name, drawing)),
    ...takingFiles(isRetained ? [] : [alone, ...inScene]),
    ...builders,
    { name: 'c', open: () => playNative('relume', drawing) },
    { name: 'c-1', hasOneThread: true, open: () => playNative('relume', drawing, 1) },
  ];
}
