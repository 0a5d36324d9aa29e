// Draws through SceneBuilder.
import * as GL from 'relume';
import {
  BACKGROUND,
  paintAlone,
  Placing,
  type Batch,
  type ImageDrawing,
  type Piece,
  type RetainedDrawing,
} from '../drawings/drawing.js';
import type { Player } from '../race.js';
import { isSoftware, openScreen, show, type Screen } from '../screen.js';
import { wrapCanvas } from './libraries.js';

/** In bulk is addSprites and addScene. One by one is a call for each sprite or picture, in every frame. */
export type Manner = 'in bulk' | 'one by one';

/** Makes a frame's inputs, and gives its calls. */
type Issuer = (frame: number) => (builder: GL.SceneBuilder) => void;

/** All of a player but its frames. */
export function onScreen({ display, blender }: Screen): Omit<Player, 'prepare'> {
  const { backend, device } = display;
  return {
    read: () => blender.readPixels(),
    note: () => (backend === 'vulkan' ? device : ''),
    isOnGpu: backend === 'vulkan' && !isSoftware(device),
    close: () => display.close(),
  };
}

function addOneByOne(builder: GL.SceneBuilder, id: GL.TextureId, { placing, transforms: m }: Batch): void {
  for (let i = 0; i < m.length; i += 6) {
    if (placing === Placing.OnWholePixels) builder.addTexture(id, m[i + 4], m[i + 5]);
    else
      builder
        .pushTransform(m[i], m[i + 1], m[i + 2], m[i + 3], m[i + 4], m[i + 5])
        .addTexture(id, 0, 0)
        .pop();
  }
}

async function issueImages({ blender }: Screen, drawing: ImageDrawing, manner: Manner): Promise<Issuer> {
  const ids = await Promise.all(drawing.images.map((image) => blender.textures.fromBitmapData(image)));
  return (frame) => {
    const [batches, filter] = [drawing.batches(frame), drawing.filter?.(frame)];
    return (builder) => {
      if (filter) builder.pushFilter(filter);
      for (const batch of batches) {
        const { image, transforms } = batch;
        if (manner === 'in bulk' && transforms.length > 6) builder.addSprites(ids[image], { transforms });
        else addOneByOne(builder, ids[image], batch);
      }
    };
  };
}

function toPicture(drawing: RetainedDrawing, piece: Piece): GL.CkPicture {
  const canvas = GL.createCanvas(piece.width, piece.height);
  paintAlone(drawing, piece)(wrapCanvas(canvas).context);
  return canvas.toPicture();
}

function issuePieces(drawing: RetainedDrawing, manner: Manner): Issuer {
  const pictures = drawing.still.map((piece) => toPicture(drawing, piece));
  const moving = toPicture(drawing, drawing.moving);
  const addStill = (builder: GL.SceneBuilder): GL.SceneBuilder => {
    drawing.still.forEach(({ x, y }, index) => builder.addPicture(pictures[index], x, y));
    return builder;
  };
  const still = addStill(new GL.SceneBuilder()).build();
  return (frame) => {
    const { x, y } = drawing.place(frame);
    return (builder) => (manner === 'in bulk' ? builder.addScene(still) : addStill(builder)).addPicture(moving, x, y);
  };
}

export async function playBuilder(
  drawing: ImageDrawing | RetainedDrawing,
  options: GL.ConnectOptions,
  manner: Manner = 'in bulk',
): Promise<Player> {
  const screen = await openScreen(options);
  const issuer = drawing.kind === 'images' ? await issueImages(screen, drawing, manner) : issuePieces(drawing, manner);
  const builder = new GL.SceneBuilder();
  return {
    ...onScreen(screen),
    prepare(frame) {
      const add = issuer(frame);
      return { issue: () => add(builder.addColor(BACKGROUND)), finish: () => show(screen, builder.build()) };
    },
  };
}
