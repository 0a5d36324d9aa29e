// Each way of drawing a frame of sprites. A frame counts as drawn only when its pixels are finished.
import { createRequire } from 'node:module';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import * as GL from 'relume';
import { BACKGROUND, HEIGHT, SIDE, WIDTH } from './workloads.js';

export interface Contender {
  name: string;
  isPeer: boolean;
  draw(transforms: Float32Array, aligned: boolean): Promise<void> | void;
  read(): Promise<GL.Pixels['data']> | GL.Pixels['data'];
}

interface NativeContenders {
  setUp(sprite: GL.Pixels['data'], side: number, width: number, height: number): void;
  drawRelume(transforms: Float32Array): void;
  readRelume(into: Uint8Array): void;
  drawPixman(transforms: Float32Array, aligned: boolean): void;
  readPixman(into: Uint8Array): void;
}

type AddSprites = (builder: GL.SceneBuilder, id: GL.TextureId, transforms: Float32Array, aligned: boolean) => void;

const asBatch: AddSprites = (builder, id, transforms) => builder.addSprites(id, { transforms });

const oneByOne: AddSprites = (builder, id, m, aligned) => {
  for (let i = 0; i < m.length; i += 6) {
    if (aligned) builder.addTexture(id, m[i + 4], m[i + 5]);
    else
      builder
        .pushTransform(m[i], m[i + 1], m[i + 2], m[i + 3], m[i + 4], m[i + 5])
        .addTexture(id, 0, 0)
        .pop();
  }
};

async function relume(how: string, display: GL.Display, sprite: GL.Pixels, add: AddSprites): Promise<Contender> {
  const blender = await (await display.createSurface({ width: WIDTH, height: HEIGHT })).createBlender();
  const id = await blender.textures.fromBitmapData(sprite);
  return {
    name: `Relume, ${how}, ${display.device}`,
    isPeer: false,
    async draw(transforms, aligned) {
      const builder = new GL.SceneBuilder().addColor(BACKGROUND);
      add(builder, id, transforms, aligned);
      if ((await blender.update(builder.build())).dropped) throw new Error('a frame was dropped');
    },
    read: async () => (await blender.readPixels()).data,
  };
}

async function skia(sprite: GL.Pixels): Promise<Contender> {
  const context = createCanvas(WIDTH, HEIGHT).getContext('2d');
  const image = await loadImage(await GL.encodeImage(sprite, 'png'));
  context.imageSmoothingQuality = 'low'; // bilinear
  context.fillStyle = BACKGROUND;
  return {
    name: '@napi-rs/canvas',
    isPeer: true,
    draw(m, aligned) {
      context.resetTransform();
      context.clearRect(0, 0, WIDTH, HEIGHT); // lets it forget the frames that it has recorded
      context.fillRect(0, 0, WIDTH, HEIGHT);
      for (let i = 0; i < m.length; i += 6) {
        if (!aligned) context.setTransform(m[i], m[i + 1], m[i + 2], m[i + 3], m[i + 4], m[i + 5]);
        context.drawImage(image, aligned ? m[i + 4] : 0, aligned ? m[i + 5] : 0);
      }
      context.getImageData(0, 0, 1, 1); // it draws only when pixels are asked for
    },
    read: () => context.getImageData(0, 0, WIDTH, HEIGHT).data,
  };
}

function readWith(read: (into: Uint8Array) => void): Uint8Array {
  const data = new Uint8Array(WIDTH * HEIGHT * 4);
  read(data);
  return data;
}

export async function makeContenders(sprite: GL.Pixels): Promise<Contender[]> {
  const native = createRequire(import.meta.url)('../../bench.node') as NativeContenders;
  native.setUp(sprite.data, SIDE, WIDTH, HEIGHT);
  const cpu = await GL.RenderHost.Connect('headless', { backend: 'cpu' });
  const oneThread = await GL.RenderHost.Connect('headless', { backend: 'cpu', threads: 1 });
  const auto = await GL.RenderHost.Connect('headless');
  return [
    {
      name: 'pixman',
      isPeer: true,
      draw: (transforms, aligned) => native.drawPixman(transforms, aligned),
      read: () => readWith((into) => native.readPixman(into)),
    },
    await skia(sprite),
    await relume('addSprites', cpu, sprite, asBatch),
    await relume('addTexture', cpu, sprite, oneByOne),
    {
      name: `Relume, from C, ${cpu.device}`,
      isPeer: false,
      draw: (transforms) => native.drawRelume(transforms),
      read: () => readWith((into) => native.readRelume(into)),
    },
    await relume('addSprites', oneThread, sprite, asBatch),
    ...(auto.backend === 'vulkan' ? [await relume('addSprites', auto, sprite, asBatch)] : []),
  ];
}
